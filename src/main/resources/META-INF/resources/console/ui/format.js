const ABSENT = "–";
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const TIME_UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
  ["ms", 1],
];

const grouped = new Intl.NumberFormat();

export const number = (value) => (value == null ? ABSENT : grouped.format(value));

export const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 }).format;

export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function bytes(size) {
  if (size == null) return ABSENT;
  const power = size && Math.floor(Math.log2(size) / 10);
  return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

export function duration(millis) {
  const [unit, length] = TIME_UNITS.find(([, length]) => millis % length === 0);
  return `${millis / length} ${unit}`;
}

/** In the browser's time zone, as 2027-01-31 09:30:00.000. A time that no date can hold stays a number. */
export function localTime(millis) {
  if (millis == null) return ABSENT;
  const shifted = new Date(millis - new Date(millis).getTimezoneOffset() * 60_000);
  return shifted.toJSON()?.slice(0, -1).replace("T", " ") ?? String(millis);
}
