import { useCallback, useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../core/common/failure.ts";
import type { RequestView } from "../protocol.ts";
import { request, SignedOut } from "./client.ts";

const RETRY_MS = 2000;
const STEADY_MS = 600;

export interface Inbox {
  readonly status: "connecting" | "live" | "lost" | "signed-out";
  readonly user?: string;
  readonly requests: readonly RequestView[];
  /** Grows whenever a request leaves the list, which moves the others on the screen. */
  readonly departures: number;
}

/** What waits, kept up to date by a request that the server holds until there is news. */
export function useInbox(): Inbox {
  const [inbox, setInbox] = useState<Inbox>({ status: "connecting", requests: [], departures: 0 });
  useEffect(() => {
    (async () => {
      let known: readonly string[] | undefined;
      let requests: RequestView[] = [];
      let departures = 0;
      for (;;) {
        try {
          const { user, ids, added } = await request("waiting", { known });
          if (requests.some(({ id }) => !ids.includes(id))) departures++;
          const views = [...requests, ...added];
          requests = ids.flatMap((id) => views.find((view) => view.id === id) ?? []);
          known = ids;
          setInbox({ status: "live", user, requests, departures });
        } catch (error) {
          if (error instanceof SignedOut) return setInbox({ status: "signed-out", requests: [], departures: 0 });
          known = undefined;
          setInbox((last) => ({ ...last, status: "lost" }));
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    })();
  }, []);
  return inbox;
}

export interface Loaded<T> {
  readonly value?: T | undefined;
  readonly error?: string | undefined;
  reload(): void;
}

/** Loads at first, and again whenever the person comes back to the window. */
export function useLoaded<T>(load: () => Promise<T>): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "reload">>({});
  const reload = useCallback(() => {
    load().then(
      (value) => setState({ value }),
      (error: unknown) => setState((last) => ({ value: last.value, error: messageOf(error) })),
    );
  }, []);
  useEffect(() => {
    reload();
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);
  return { ...state, reload };
}

/**
 * False for a moment after something has appeared, `departures` has grown, or the window has come forward. An agent
 * chooses when a request arrives, and must not be able to slip one under a click that was meant for something else.
 */
export function useSteady(departures: number): boolean {
  const [focused, setFocused] = useState(0);
  const [steadyAt, setSteadyAt] = useState<string>();
  const now = `${focused} ${departures}`;
  useEffect(() => {
    const onFocus = (): void => setFocused(performance.now());
    addEventListener("focus", onFocus);
    return () => removeEventListener("focus", onFocus);
  }, []);
  useEffect(() => {
    const timer = setTimeout(setSteadyAt, STEADY_MS, now);
    return () => clearTimeout(timer);
  }, [now]);
  return steadyAt === now;
}
