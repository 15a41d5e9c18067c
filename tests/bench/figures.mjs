// How figures are summed up and written.
export const KILOBYTE = 1024;
export const MEGABYTE = 1024 * KILOBYTE;

export const time = (milliseconds) => `${milliseconds.toFixed(milliseconds < 1 ? 3 : milliseconds < 10 ? 2 : 1)} ms`;
export const kilobytes = (bytes) => `${(bytes / KILOBYTE).toFixed(0)} KB`;
export const megabytes = (bytes) => `${(bytes / MEGABYTE).toFixed(1)} MB`;
export const count = (number) => number.toLocaleString("en");

export function geometricMean(numbers) {
  return Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);
}
