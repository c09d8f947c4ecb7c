import { definePackage, Response } from "toolcell/guest/sdk";

definePackage({
  id: "webdav",
  name: "WebDAV",
  version: "0.1.0",
  description: "List, read, write and move files on your own WebDAV server, such as Nextcloud.",
  origin: "https://{site}",
  credential: {
    vendor: "webdav",
    handle: "webdav_password",
    injection: { type: "basic", username: "{username}" },
    auth: {
      method: "api_key",
      display_name: "WebDAV",
      instructions: "For Nextcloud, the site is https://HOST/remote.php/dav/files/USERNAME. Use an app password.",
      fields: [{ handle: "webdav_password", label: "Password" }],
    },
  },
});

export function explainError(response: Response): string | null {
  if (response.status === 404) return "There is no such file or folder.";
  if (response.status === 409) return "The folder that would hold it does not exist.";
  return response.status === 412 ? "Something already has that name." : null;
}
