import { pathToFileURL } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { ask, askLater, DATABASE, NAME, prompted, sandbox } from "../support/pi.ts";
import { textOf, until } from "../support/sandbox.ts";

function blackPng(width, height) {
  const number = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, ...data) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [number(body.length - 4), body, number(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    ...chunk("IHDR", number(width), number(height), Buffer.from([8, 0, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    ...chunk("IEND"),
  ]);
}

/** The message that carries an answer which names these files. */
async function sent(text, files, options = {}) {
  const { box, terminal } = await prompted({ script: [ask(NAME)], ...options });
  for (const [name, content] of Object.entries(files)) box.write(`project/${name}`, content);
  await terminal.panel("Type something");
  terminal.paste(text);
  terminal.press("Enter");
  const [{ text: json }, ...images] = (await box.request(options.script ? 3 : 2)).at(-1).content;
  return { result: JSON.parse(json), images, box, terminal };
}

test("a path in the terminal reaches the model as a picture, resized", async () => {
  const { result, images, box } = await sent("like './my shot.png' please", { "my shot.png": blackPng(4000, 1000) });
  expect(result.answers[0]).toMatchObject({ text: "like './my shot.png' please", images: [`${box.cwd}/my shot.png`] });
  expect(images.map(({ data }) => Buffer.from(data, "base64").readUInt32BE(16))).toEqual([2000]);
});

test("a late answer carries its picture too", async () => {
  const { images } = await sent("./a.png", { "a.png": blackPng(8, 8) }, { script: [askLater(NAME)] });
  expect(images).toMatchObject([{ type: "image", mimeType: "image/png" }]);
});

test("a dropped file's address is a picture too", async () => {
  const box = sandbox();
  const path = box.write("my shot é.png", blackPng(8, 8));
  const { result, images } = await sent(pathToFileURL(path).href, {});
  expect([result.answers[0].images, images.length]).toEqual([[path], 1]);
});

test("an address that cannot be decoded goes as text, and holds up no other answer", async () => {
  const script = [{ ask: [askLater(NAME).ask, askLater(DATABASE).ask] }, { runUntil: "done" }];
  const { box, terminal } = await prompted({ script });
  await terminal.panel("Type something");
  terminal.paste("file:///pics/caf%E9.png");
  terminal.press("Enter");
  await terminal.panel("MySQL");
  terminal.press("Enter");
  await terminal.loses("MySQL");
  box.write("done");
  expect((await box.results(3)).slice(2).map(({ answers }) => answers[0])).toEqual([
    { question: "What name?", text: "file:///pics/caf%E9.png" },
    { question: "Which database?", selected: ["PostgreSQL"] },
  ]);
});

test("a macOS screenshot that was dropped into the terminal is a picture", async () => {
  const name = "Screenshot at 9.41.00\u202fAM (1).png";
  const { result, box } = await sent(`see ./${name.replace(/[ ()]/g, "\\$&")} `, { [name]: blackPng(8, 8) });
  expect(result.answers[0].images).toEqual([`${box.cwd}/${name}`]);
});

test("a model without vision gets the path", async () => {
  const { result, images, box } = await sent("./a.png", { "a.png": blackPng(8, 8) }, { model: "blind" });
  expect([result.answers[0].images, images]).toEqual([[`${box.cwd}/a.png`], []]);
});

test("a picture that is too large or unreadable is named, and the rest of the answer stays", async () => {
  const text = "./big.png ./fake.png ./cut.png ./gone.png ./good.png, and call it logo.png";
  const good = blackPng(8, 8);
  const files = {
    "big.png": Buffer.concat([good, Buffer.alloc(21e6)]),
    "fake.png": "text",
    "cut.png": good.subarray(0, 45),
    "good.png": good,
  };
  const { result, images, terminal } = await sent(text, files);
  expect([result.answers[0].text, images.length]).toEqual([text, 1]);
  expect(result.imageErrors).toEqual([/20 MB/, /not a PNG/, /damaged/].map((cause) => expect.stringMatching(cause)));
  await terminal.sees("sent without this picture");
});

test("a late answer arrives once, though another request ends while its picture is read", async () => {
  const script = [{ ask: [askLater(NAME).ask, askLater(DATABASE).ask] }];
  const { box, terminal } = await prompted({ script });
  box.write("project/large.png", blackPng(4000, 4000));
  await terminal.panel("Reply 2.");
  terminal.type("./large.png\r");
  await terminal.panel("MySQL");
  terminal.press("C-c");
  await terminal.sees("Reply 3.");
  await terminal.say("more");
  await until(() => box.requests().at(-1).messages.map(textOf).includes("more"));
  const statuses = (await box.results(box.requests().length)).map(({ status }) => status);
  expect(statuses.sort()).toEqual(["answered", "cancelled", "pending", "pending"]);
});
