// Reads a chart's values as people write them: "1.2M", "$1,240", "350 ms".
import { textOf } from "./cells.ts";

interface Written {
  digits: string;
  sign: number;
  currency: string;
  unit: string;
  /** What follows a slash, as in "$40/mo". */
  rate: string;
}

const WRITTEN =
  /^[~≈<>≤≥]? ?(?<before>[-+]?)(?<currency>[A-Z]{0,2}\p{Sc}|[A-Z]{3}(?= ))? ?(?<after>[-+]?)(?<digits>\.?\d(?:[\d.,_' ]*\d)?(?:e[-+]?\d+)?)\+? ?(?<unit>[^\d/]*?) ?(?:\/(?<rate>.+))?$/u;
const MAGNITUDE = /^(k|K|M|m|B|bn|G|T|thousand|million|billion|trillion|万|亿|億)(?: |$|(?=\p{Sc}))/u;
const DECIMAL_COMMA = /^\d+(?:\.\d{3})*,(?:\d{1,2}|\d{4,})$|^\d+(?:\.\d{3})+,\d+$|^0,\d+$|^\d+(?:\.\d{3}){2,}$/;

/** Each of "1.200" and "1,200" is twelve hundred in one part of the world, and 1.2 in the other. */
const GROUP_OR_DECIMALS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const DECIMAL_POINT = /^[\d,]*\.\d+$|^\d+(?:,\d{2,3})+,\d{3}$/;
/** After the sign of dollars, pounds or yen, a comma before three digits only groups. */
const GROUPED_PRICE = /^[$£¥]\d+,\d{3}$/;

function scale(sizes: Record<string, number>): Map<string, number> {
  return new Map(Object.entries(sizes).flatMap(([names, size]) => names.split(" ").map((name) => [name, size])));
}

const MAGNITUDES = scale({
  "k K thousand": 1e3,
  万: 1e4,
  "M m million": 1e6,
  "亿 億": 1e8,
  "B bn G billion": 1e9,
  "T trillion": 1e12,
});
/** Units that convert into each other. */
const SCALES = [
  scale({
    ns: 1e-9,
    "us µs μs": 1e-6,
    ms: 1e-3,
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86_400,
    "w wk week weeks": 604_800,
    "mo month months": 2_629_800,
    "y yr year years": 31_557_600,
  }),
  scale({
    "B byte bytes": 1,
    "kB KB": 1e3,
    MB: 1e6,
    GB: 1e9,
    TB: 1e12,
    KiB: 2 ** 10,
    MiB: 2 ** 20,
    GiB: 2 ** 30,
    TiB: 2 ** 40,
  }),
];

function parse(value: unknown): Written | undefined {
  if (typeof value === "object") return undefined;
  const text = String(value).trim().replace(/\s+/g, " ").replace(/[−–]/g, "-");
  // Accounts put a loss in brackets.
  const parts = WRITTEN.exec(text.replace(/^\((.*)\)$/, "-$1"))?.groups;
  if (!parts) return undefined;
  const { before, after, digits = "", currency = "", unit = "", rate = "" } = parts;
  return { digits, sign: before === "-" || after === "-" ? -1 : 1, currency, unit, rate };
}

/** NaN where the separators are not those of one number. */
function numberOf(digits: string, hasDecimalComma: boolean): number {
  const plain = hasDecimalComma ? digits.replace(/\.(?=\d{3}(?!\d))/g, "").replace(",", ".") : digits;
  return Number(plain.replace(/[,_' ](?=(?:\d\d,)*\d{3}(?!\d))/g, ""));
}

/** The place of a value such as "1.200", if the others do not show what its separator is. Otherwise -1. */
function doubtfulSeparator(digits: string[], hasDecimalComma: boolean, hasGroupedPrice: boolean): number {
  const isOpen = (each: string): boolean => GROUP_OR_DECIMALS.test(each);
  const hasDecimalPoint = hasGroupedPrice || digits.some((each) => !isOpen(each) && DECIMAL_POINT.test(each));
  if (hasDecimalComma && hasDecimalPoint) return digits.findIndex(isOpen);
  // Values that are all written so have the same proportions either way.
  const areAlike = digits.every(isOpen) && isSame(digits.map((each) => each.replace(/\d/g, "")));
  return hasDecimalComma || hasDecimalPoint || areAlike ? -1 : digits.findIndex(isOpen);
}

function isSame(texts: string[]): boolean {
  return new Set(texts).size <= 1;
}

/** What each unit is worth, if they can be compared. */
function unitSizes(values: Written[]): number[] | undefined {
  const units = values.map(({ unit }) => unit);
  if (isSame(units.map((unit) => unit.replace(/(?<=\p{L}{3})s$/u, "")))) return units.map(() => 1);
  const sizes = SCALES.find((known) => units.every((unit) => known.has(unit)));
  // Only beside seconds or hours is "m" surely minutes, and not months.
  if (sizes && units.includes("m") && !units.some((unit) => /^[sh]/.test(unit))) return undefined;
  if (sizes) return units.map((unit) => sizes.get(unit) ?? 1);
  const marks = units.map((unit) => MAGNITUDE.exec(unit)?.[1] ?? "");
  const rests = units.map((unit, index) => unit.slice(marks[index]?.length).trim());
  // Unless they are money, "5m" may be minutes or metres, and "512B" may be bytes.
  const isMoney = values.some(({ currency, unit }) => currency || /\p{Sc}/u.test(unit));
  const mayBeUnit = ({ unit, digits }: Written): boolean =>
    /^m(?: |$)/.test(unit) || (unit === "B" && /^\d+(?:[.,]0+)?$/.test(digits));
  const isUnsure = !isMoney && values.some(mayBeUnit);
  return isSame(rests) && !isUnsure ? marks.map((mark) => MAGNITUDES.get(mark) ?? 1) : undefined;
}

/** The values in one unit, or why they cannot be compared. */
export function amountsOf(values: unknown[]): number[] | string {
  const written = values.map(parse);
  const digits = written.map((value, index) => (typeof values[index] === "number" ? "" : (value?.digits ?? "")));
  const hasDecimalComma = digits.some((each) => DECIMAL_COMMA.test(each));
  const hasGroupedPrice = written.some((value) => value && GROUPED_PRICE.test(value.currency + value.digits));
  const doubtful = doubtfulSeparator(digits, hasDecimalComma, hasGroupedPrice);
  if (doubtful >= 0) return `“${values[doubtful]}” can be read as two different numbers`;
  const numbers = written.map((value, index) => {
    const given = values[index];
    if (typeof given === "number") return given;
    return value ? value.sign * numberOf(value.digits, hasDecimalComma) : Number.NaN;
  });
  const unread = numbers.findIndex((number) => !Number.isFinite(number));
  if (unread >= 0)
    return textOf(values[unread]) ? `“${textOf(values[unread])}” is not one number` : "a value is missing";
  // Zero is the same in every unit.
  const others = written.filter((value, index): value is Written => numbers[index] !== 0 && value !== undefined);
  const sizes = unitSizes(others);
  const currencies = others.map(({ currency }) => currency).filter(Boolean);
  if (!sizes || !isSame(currencies) || !isSame(others.map(({ rate }) => rate)))
    return "the values are in different units";
  return numbers.map((number) => (number === 0 ? 0 : number * (sizes.shift() ?? 1)));
}

/** Each share of the whole, with as many decimals as it takes for none to read as 0% or 100% that is not. */
export function percentages(shares: number[]): string[] {
  const nearest = Math.min(1, ...shares.flatMap((share) => [share, 100 - share]).filter((gap) => gap > 1e-9));
  const decimals = Math.max(1, Math.ceil(-Math.log10(nearest)));
  return shares.map((share) => `${share.toFixed(decimals).replace(/\.?0+$/, "")}%`);
}
