// The window surface: a page for each request, and whatever shows it.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { brief, errorText } from "../../../core/text.ts";
import { Assets } from "./assets.ts";
import { Channel } from "./channel.ts";
import type { WindowHost } from "./host.ts";
import { Launcher } from "./launcher.ts";
import { route } from "./routes.ts";
import { listen, type PageServer } from "./server.ts";

export type { WindowHost };

export interface WindowStatus {
  /** Holds the token, so it is for the person's eyes only. Empty if the server could not start. */
  address: string;
  /** One line on why the window fell back, or failed. */
  note?: string;
}

export interface WindowSurface {
  /** Never rejects. While the request's window is open, it only brings that to the front. */
  open(id: string): Promise<void>;
  status(id: string): WindowStatus | undefined;
  dispose(): void;
}

interface View {
  token: string;
  channel: Channel;
  launcher: Launcher;
  status?: WindowStatus;
  opening?: Promise<void>;
}

export function createWindowSurface(host: WindowHost): WindowSurface {
  const assets = new Assets(host.root);
  /** A view outlasts its request, so that a late page is told of the end and a reopened request keeps its address. */
  const views = new Map<string, View>();
  let server: Promise<PageServer> | undefined;
  let disposed = false;

  const isOpen = (id: string): boolean => !disposed && host.store.getOpen(id) !== undefined;

  function start(): Promise<PageServer> {
    server ??= listen((token, exchange) => {
      const view = [...views.values()].find((each) => timingSafeEqual(Buffer.from(each.token), Buffer.from(token)));
      return view && route({ host, assets, ...view }, exchange);
    });
    server.catch(() => {
      server = undefined;
    });
    return server;
  }

  function report(id: string, view: View, change: Partial<WindowStatus>): void {
    if (!isOpen(id)) return;
    view.status = { address: "", ...view.status, ...change };
    host.onStatus();
  }

  function createView(id: string): View {
    const channel = new Channel(host, id);
    const view: View = {
      token: randomBytes(16).toString("hex"),
      channel,
      launcher: new Launcher(host, channel, (note) => report(id, view, { note })),
    };
    views.set(id, view);
    return view;
  }

  async function show(id: string, view: View): Promise<void> {
    try {
      const [{ origin }] = await Promise.all([start(), assets.prepare()]);
      if (!isOpen(id)) return;
      const address = `${origin}/${view.token}/`;
      report(id, view, { address });
      await view.launcher.show(address);
    } catch (error) {
      report(id, view, { note: `The window could not be prepared: ${brief(errorText(error), 160)}` });
    }
  }

  const leaveSettings = host.settings.subscribe(() => {
    for (const view of views.values()) view.channel.publish();
  });

  const leaveStore = host.store.subscribe((change) => {
    for (const [id, view] of views) {
      if (change.type !== "restored" && change.id !== id) continue;
      view.channel.publish();
      if (isOpen(id) || !view.status) continue;
      view.launcher.close();
      view.status = undefined;
      host.onStatus();
    }
  });

  return {
    async open(id) {
      if (!isOpen(id)) return;
      const view = views.get(id) ?? createView(id);
      view.opening ??= show(id, view).finally(() => {
        view.opening = undefined;
      });
      await view.opening;
    },
    status: (id) => views.get(id)?.status,
    dispose() {
      disposed = true;
      leaveSettings();
      leaveStore();
      for (const view of views.values()) {
        view.launcher.close();
        view.channel.end();
      }
      views.clear();
      server?.then(
        (running) => running.close(),
        () => {},
      );
    },
  };
}
