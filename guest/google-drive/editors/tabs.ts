// The tabs of a Doc that is being read. Only the Docs API knows them, and reading must work without it.
import { Request, route, Text } from "toolcell/guest/sdk";
import { Resolved } from "../lookup";
import { allTabs, Document, Tab, tabNamed } from "./document";
import { failed } from "./replies";

const TAB = "tabProperties(tabId,title)";
const TABS = { query: { includeTabsContent: true, fields: `tabs(${TAB},childTabs(${TAB},childTabs(${TAB})))` } };
/** The tab of a Doc that has never had another. A link copied from a browser always names one. */
const FIRST_TAB: string = "t.0";

const ownTabs = route<Document>("GET https://docs.googleapis.com/v1/documents/{file_id}", TABS);
const targetTabs = route<Document>(
  "GET https://docs.googleapis.com/v1/documents/{metadata.shortcutDetails.targetId}",
  TABS,
);

let known: Tab[] | null = null;
let wasAsked: bool = false;

/** Null if the whole Doc is to be read. */
export function tabIdOf(found: Resolved, name: string | null): string | null {
  if (!name) return null;
  const tabs = tabsOf(found);
  if (!tabs && name === FIRST_TAB) return null;
  if (!tabs) tabsRequest(found).send();
  if (!tabs) throw failed("tabs_unknown", "The Docs API did not give the tabs. Try again.");
  const id = tabNamed(tabs, name).tabProperties.tabId;
  return tabs.length > 1 ? id : null;
}

/** An export of several tabs starts with the first one's title as a heading, so most Docs need no request. */
export function tabsToName(found: Resolved, content: Text): string[] | null {
  const tabs = wasAsked || content.toString().startsWith("# ") ? tabsOf(found) : null;
  return tabs && tabs.length > 1 ? tabs.map<string>((tab: Tab): string => tab.tabProperties.title) : null;
}

function tabsOf(found: Resolved): Tab[] | null {
  if (wasAsked) return known;
  wasAsked = true;
  const response = tabsRequest(found).tryFetch().response;
  const read = response && response.ok ? response.tryJson<Document>() : null;
  known = read ? allTabs(read.tabs) : null;
  return known;
}

function tabsRequest(found: Resolved): Request<Document> {
  return found.shortcut ? targetTabs.with("targetId", found.file.id) : ownTabs.request();
}
