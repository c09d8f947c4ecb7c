// Tells a person who is looking at another tab that something waits: by the title, the icon and a notification.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RequestView } from "../protocol.ts";
import { count } from "./parts.tsx";

const canNotify = "Notification" in window;

export function icon(hasNews: boolean): string {
  const cell =
    '<path d="M16 3.5l11 6.25v12.5L16 28.5 5 22.25V9.75z" fill="none" stroke="#2f8f83" stroke-width="3.5" stroke-linejoin="round"/>';
  const core = `<circle cx="16" cy="16" r="${hasNews ? 7 : 4}" fill="${hasNews ? "#f08c00" : "#2f8f83"}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${cell}${core}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function useSignals(requests: readonly RequestView[]): void {
  const announced = useRef<readonly RequestView[]>([]);
  useEffect(() => {
    document.title = requests.length > 0 ? `(${requests.length}) Toolcell` : "Toolcell";
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon(requests.length > 0));
    const hasNews = requests.some(({ id }) => !announced.current.some((each) => each.id === id));
    announced.current = requests;
    if (hasNews && !document.hasFocus()) notify(`${count(requests.length, "request")} for your approval`);
  }, [requests]);
}

export function NotifyButton(): VNode | null {
  const [permission, setPermission] = useState(canNotify ? Notification.permission : "denied");
  if (permission !== "default") return null;
  return (
    <button type="button" class="quiet" onClick={() => Notification.requestPermission().then(setPermission)}>
      Notify me
    </button>
  );
}

/** It names no file, since a locked screen may show it. */
function notify(body: string): void {
  if (!canNotify || Notification.permission !== "granted") return;
  try {
    new Notification("Toolcell", { body, tag: "waiting" }).onclick = () => focus();
  } catch {
    // Android allows notifications only from a service worker.
  }
}
