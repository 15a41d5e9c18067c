// Fetches the files that the library loads.

/** Like `fetch`, but an answer such as 404 is an error too, and each error names the file. */
export async function download(url: URL): Promise<Response> {
  const response = await fetch(url).catch((cause: unknown) => {
    throw new Error(`${url} could not be fetched`, { cause });
  });
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  return response;
}
