// A visual shows the numbers and the words that it was given, legibly.
import { describe, expect, test } from "vitest";
import { amountsOf, percentages } from "../../src/ui/web/page/frame/amounts.ts";
import { named, tableCells, textOf } from "../../src/ui/web/page/frame/cells.ts";
import { DATABASE, usePages } from "./rig.ts";

describe("values", () => {
  test.each([
    [
      ["1.2M", "800K", "950"],
      [1_200_000, 800_000, 950],
    ],
    [
      ["$1,240", "$980.50", "-$20", "($5)", 7],
      [1240, 980.5, -20, -5, 7],
    ],
    [
      ["$1,240", "$980"],
      [1240, 980],
    ],
    [
      ["1,200", "3,400"],
      [1200, 3400],
    ],
    [
      ["$1.2m/yr", "$800k/yr", "0"],
      [1_200_000, 800_000, 0],
    ],
    [
      ["1.234,5 €", "2.000 €", "0,5 €"],
      [1234.5, 2000, 0.5],
    ],
    [
      ["1 240", "1,24,000", "1e3", "−4", "~40", ".5"],
      [1240, 124_000, 1000, -4, 40, 0.5],
    ],
    [
      ["500 ms", "2 s", "1m"],
      [0.5, 2, 60],
    ],
    [
      ["2 GB", "512 MB", "900 B"],
      [2e9, 512e6, 900],
    ],
    [
      ["2k req/s", "300 req/s"],
      [2000, 300],
    ],
    [
      ["1 user", "12 users"],
      [1, 12],
    ],
    [
      ["12%", "7.5%"],
      [12, 7.5],
    ],
  ])("%j are %j", (values, amounts) => expect(amountsOf(values)).toEqual(amounts));

  test("have the unit that stands beside them", () => {
    const items = [
      { label: "a", value: 500, unit: "ms" },
      { label: "b", value: 2, unit: "s" },
    ];
    expect(amountsOf(named(items, "label", ["value"]).map(({ value }) => value))).toEqual([0.5, 2]);
  });

  test.each([
    [["10-20", "5"], "“10-20” is not one number"],
    [["n/a", "5"], "“n/a” is not one number"],
    [[Number.NaN], "“NaN” is not one number"],
    [[undefined, 5], "a value is missing"],
    [["$5", "€5"], "the values are in different units"],
    [["5 ms", "5 MB"], "the values are in different units"],
    [["$5/mo", "$50/yr"], "the values are in different units"],
    [["5m", "30"], "the values are in different units"],
    [["512B", "2.1G"], "the values are in different units"],
    [["512.0B", "2.1G"], "the values are in different units"],
    [["6m", "1y"], "the values are in different units"],
    [["1.200 €", "950 €"], "“1.200 €” can be read as two different numbers"],
    [["1,250 kg", "3 kg"], "“1,250 kg” can be read as two different numbers"],
    [["1,200", "1.500"], "“1,200” can be read as two different numbers"],
    [["1,200", "2,5", "1.5"], "“1,200” can be read as two different numbers"],
    [[[1, 2], 5], "“1, 2” is not one number"],
  ])("%j cannot be compared: %s", (values, cause) => expect(amountsOf(values)).toBe(cause));

  test.each([
    [[99.6, 0.4], "99.6% 0.4%"],
    [[99.999, 0.001], "99.999% 0.001%"],
    [[100, 0], "100% 0%"],
    [[50, 100 / 3, 50 / 3], "50% 33.3% 16.7%"],
  ])("the shares %j read %s", (shares, text) => expect(percentages(shares).join(" ")).toBe(text));

  test("of object rows go to the headers of their names, and none is dropped", () => {
    expect(
      tableCells(["Plan", "Monthly cost"], [{ monthlyCost: 5, name: "Small", tags: ["a", "b"] }, ["Large", 0]]),
    ).toEqual([
      ["Plan", "Monthly cost", "name", "tags"],
      ["", "5", "Small", "a, b"],
      ["Large", "0"],
    ]);
    expect(tableCells(["C", "C++"], [{ "c++": 1, "c#": 2 }])[1]).toEqual(["", "1", "2"]);
  });

  test("without a label are named by what else they have, and an object reads as words", () => {
    const labels = (data) => named(data, "label", ["value"]).map(({ label, value }) => `${label}=${value}`);
    expect(labels([{ name: "a", value: 1 }, ["b", 2]])).toEqual(["a=1", "b=2"]);
    expect(labels({ c: 3 })).toEqual(["c=3"]);
    expect(textOf([{ text: "Fast" }, { title: "Cheap", why: "free" }])).toBe("Fast, title: Cheap; why: free");
  });
});

describe("in the frame", () => {
  const show = usePages();
  async function visual(html, options) {
    const { page } = await show({ ...DATABASE, html }, options);
    return (await page.waitForSelector("iframe")).contentFrame();
  }
  async function chart(name, ...data) {
    const frame = await visual(`<div id="c"></div><script>pi.${name}("#c", ...${JSON.stringify(data)})</script>`, {
      width: 900,
    });
    return { frame, text: (await frame.locator("figure").innerText()).replace(/\s+/g, " ").trim() };
  }
  const data = (values) => Object.entries(values).map(([label, value]) => ({ label, value }));

  test("a pie shows its values and small shares, in any spelling of a colour", async () => {
    const colours = ["var(--chart-1)", "hsl(var(--chart-1))", "--chart-1", "no such colour"];
    const { frame, text } = await chart(
      "pieChart",
      data({ a: 99.6, b: 0.4, c: 0, d: 0 }).map((datum, index) => ({ ...datum, color: colours[index] })),
    );
    expect(text).toBe("a 99.6 99.6% b 0.4 0.4% c 0 0% d 0 0%");
    expect(await frame.locator(".pi-disc").evaluate((disc) => getComputedStyle(disc).backgroundImage)).toContain(
      "conic-gradient",
    );
    const keys = await frame
      .locator(".pi-key")
      .evaluateAll((all) => all.map((key) => getComputedStyle(key).backgroundColor));
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, true, false]);
  });

  test("values that make no chart are listed, with the cause", async () => {
    expect((await chart("pieChart", data({ sales: 5, refunds: -2 }))).text).toBe(
      "sales 5 refunds -2 Not drawn as a chart, because “refunds” is negative.",
    );
    expect((await chart("barChart", data({ a: "5 ms", b: "3 GB" }))).text).toMatch(
      /^a 5 ms b 3 GB Not drawn .* different units/,
    );
  });

  test("bars keep their proportions and their room beside a long label", async () => {
    const { frame } = await chart("barChart", data({ ["x".repeat(120)]: "1.2M", b: "800K", c: "950" }));
    const [first, second, third] = await frame
      .locator(".pi-bar")
      .evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
    expect([first > 180, Math.round((second / first) * 12), third]).toEqual([true, 8, 1]);
  });

  test("a metric's number stays on one line, inside its tile", async () => {
    const { frame } = await chart("metrics", data({ a: 12_500_000, b: "$1,234,567,890,123", c: 1, d: 2 }));
    const fits = (all) =>
      all.map((figure) => figure.offsetHeight < 40 && figure.offsetWidth < figure.parentElement.offsetWidth);
    expect(await frame.locator(".pi-figure").evaluateAll(fits)).toEqual([true, true, true, true]);
  });

  test("a table takes object rows, and does not squeeze its prose", async () => {
    const row = {
      notes: "The copy takes an hour and holds no lock on the table",
      ...Object.fromEntries([..."bcdefghij"].map((key) => [key, "value"])),
    };
    const { frame, text } = await chart("table", ["Notes"], [row]);
    expect(text).toContain(`Notes b c d e f g h i j ${row.notes} value`);
    expect((await frame.getByText("The copy").boundingBox()).height).toBeLessThan(70);
  });

  test("text that clashes with the theme gets legible ink, and the visual's own pairs stay", async () => {
    const frame = await visual(
      `<div style="background: #fff"><p>inherits <b style="color: #c00">red</b></p></div><p style="color: #333">dark</p>
      <p style="background: linear-gradient(#fff, #eef)">gradient</p><p style="background: orange; color: #fff">brand</p>`,
      { settings: { "window.theme": "dark" } },
    );
    const inks = () =>
      frame.locator("p, b").evaluateAll((all) => all.map((element) => getComputedStyle(element).color));
    const [black, white] = ["rgb(0, 0, 0)", "rgb(255, 255, 255)"];
    await expect.poll(inks).toEqual([black, "rgb(204, 0, 0)", white, black, white]);
  });

  test("a mock-up's form calls its handler, and stays", async () => {
    const frame = await visual(
      `<form onsubmit="this.nextSibling.append('saved ')"><input><button>Save</button></form><p></p>`,
    );
    await frame.getByText("Save", { exact: true }).click();
    await frame.locator("input").press("Enter");
    await frame.getByText("saved saved").waitFor();
  });
});
