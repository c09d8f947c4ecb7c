import { account, Blanks, definePackage, Response } from "toolcell/guest/sdk";
import { DIRECT_TOKEN } from "./account";
import { explain } from "./errors";
import { addResourceKeys } from "./keys";
import { COMMENT_RESOURCE, FILE_RESOURCE, PERMISSION_RESOURCE } from "./resources";

const READ_SCOPE: string = "https://www.googleapis.com/auth/drive.readonly";
const WRITE_SCOPE: string = "https://www.googleapis.com/auth/drive";

definePackage({
  id: "google-drive",
  name: "Google Drive",
  version: "0.1.0",
  description: "Find, read, change, discuss and share files in Google Drive.",
  origin: "https://www.googleapis.com",
  credential: {
    vendor: "google",
    handle: "google_runtime_token",
    audiences: [
      "https://docs.googleapis.com",
      "https://sheets.googleapis.com",
      "https://slides.googleapis.com",
      "https://docs.google.com",
    ],
    injection: { type: "header", name: "authorization", prefix: "Bearer " },
    scopes: { read: [READ_SCOPE], write: [WRITE_SCOPE] },
    auth: {
      method: "oauth2_code",
      display_name: "Google account",
      authorization_endpoint: "https://accounts.google.com/o/oauth2/v2/auth",
      token_endpoint: "https://oauth2.googleapis.com/token",
      pkce: "s256",
      scopes: [READ_SCOPE, WRITE_SCOPE],
      extra_authorize_params: { access_type: "offline", include_granted_scopes: "true", prompt: "consent" },
      client_credentials: {
        client_id_handle: "google_oauth_client_id",
        client_secret_handle: "google_oauth_client_secret",
      },
      token_response: {
        access_token: "/access_token",
        refresh_token: "/refresh_token",
        expires_in: "/expires_in",
        scope: { path: "/scope" },
      },
      refresh: { keepalive_idle_seconds: 604800 },
      revoke: { endpoint: "https://oauth2.googleapis.com/revoke" },
      identity: {
        endpoint: { url: "https://www.googleapis.com/drive/v3/about?fields=user(emailAddress)" },
        account_id: "/user/emailAddress",
      },
    },
    signIn: {
      scope_covers: { "https://www.googleapis.com/auth/drive": [READ_SCOPE] },
      read_only_params: { include_granted_scopes: "false" },
      service_accounts: true,
      instructions:
        "In Google Cloud, enable the Drive, Docs, Sheets and Slides APIs, make an OAuth client of the type Desktop app, " +
        "and download its JSON file. docs/google-setup.md has the steps.",
      setup_url: "https://console.cloud.google.com/auth/clients",
      expiry_note:
        "Google ends a sign-in after 7 days, used or not, while its OAuth app is in Testing. " +
        "To lift that, publish the app or make it Internal.",
    },
  },
  ids: {
    file: {
      characters: "-_",
      // `DELETE files/trash` empties the trash. A published link, `/d/e/…`, holds no id.
      reserved: ["trash", "generateIds", "generateCseToken", "e"],
      links: {
        hosts: ["drive.google.com", "docs.google.com", "drive.usercontent.google.com"],
        after: ["d"],
        // On a phone, a folder's link names the folders above it first.
        lastAfter: ["folders"],
        query: ["id"],
        keep: ["resourcekey", "gid"],
        fills: ["tab"],
      },
    },
    permission: { characters: "-_" },
    comment: { characters: "-_" },
    slide: { characters: "-_:" },
    // A revision or a reply.
    item: { characters: "-_" },
  },
  resources: { file: FILE_RESOURCE, permission: PERMISSION_RESOURCE, comment: COMMENT_RESOURCE },
  headers: { "x-goog-drive-resource-keys": "*" },
  writesPerMinute: {
    "https://docs.googleapis.com": 60,
    "https://sheets.googleapis.com": 60,
    "https://slides.googleapis.com": 60,
  },
  // The reasons that are worth a retry. The quotes keep out `sharingRateLimitExceeded`, which lasts for hours.
  throttled: {
    "403": ['"rateLimitExceeded"', '"userRateLimitExceeded"', '"RATE_LIMIT_EXCEEDED"', '"USER_RATE_LIMIT_EXCEEDED"'],
  },
});

export function beforeSend(request: Blanks): void {
  addResourceKeys(request);
}

export function explainError(response: Response): string | null {
  return explain(response);
}

class Extra {
  /** The signed-in account that the call acted as. */
  account: string | null = null;
}

export function extraOutput(): Extra {
  return { account: account() !== DIRECT_TOKEN ? account() : null };
}
