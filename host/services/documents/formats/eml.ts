import PostalMime, { type Address } from "postal-mime";
import { htmlText } from "./html.ts";
import { mailText, person } from "./markdown/mail.ts";

export async function emlText(bytes: Buffer): Promise<string> {
  const mail = await PostalMime.parse(bytes);
  return mailText(
    {
      From: people(mail.from && [mail.from]),
      To: people(mail.to),
      Cc: people(mail.cc),
      Bcc: people(mail.bcc),
      Date: mail.headers.find(({ key }) => key === "date")?.value,
      Subject: mail.subject,
    },
    // The plain form of a message has lost its tables, links and struck text.
    (mail.html && htmlText(mail.html)) || mail.text,
    mail.attachments.map(({ filename, mimeType }) => filename ?? mimeType),
  );
}

function people(addresses: readonly Address[] | undefined): string | undefined {
  return addresses
    ?.map(({ name, address, group }) => (group ? `${name}: ${people(group)}` : person(name, address)))
    .join(", ");
}
