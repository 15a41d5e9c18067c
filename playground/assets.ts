// The site's files other than its modules. The build puts them all beside the page's script.

export function assetUrl(name: string): URL {
  return new URL(name, import.meta.url);
}

export async function fetchAsset(name: string): Promise<Response> {
  const response = await fetch(assetUrl(name));
  if (!response.ok) throw new Error(`${name} answered with status ${response.status}`);
  return response;
}

/** Makes `load` happen once, unless it fails: the network may be back by the next call. */
export function onDemand<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | null = null;
  return () => {
    loading ??= load().catch((error: unknown) => {
      loading = null;
      throw error;
    });
    return loading;
  };
}
