import type { JSX } from "preact";

const PATHS = {
  back: "M10 3L5 8l5 5",
  check: "M3.5 8.5l3 3 6-7",
  clock: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 4.75V8l2.25 1.5",
  close: "M4.5 4.5l7 7m0-7l-7 7",
  comment: "M2.5 3h11v8H7.5l-3 2.5V11h-2z",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.25a1.75 1.75 0 100 3.5 1.75 1.75 0 000-3.5z",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2",
  minus: "M3.5 8h9",
  pencil: "M3 13l.7-3.2L11 2.5 13.5 5l-7.3 7.3zM9.5 4L12 6.5",
  picture: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6h.01",
  pin: "M5.5 2.5h5M6.5 2.5v4L4 10h8L9.5 6.5v-4M8 10v4",
  plus: "M3.5 8h9M8 3.5v9",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  skip: "M3.5 3.5L9.5 8l-6 4.5zM12.5 3.5v9",
  sliders:
    "M2.5 5h5m3 0h3M2.5 11h2m3 0h6M9 3.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3zM6 9.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
