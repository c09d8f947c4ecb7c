import { definePackage } from "toolcell/guest/sdk";

definePackage({
  id: "office",
  name: "Office tools",
  version: "0.1.0",
  description: "Tools for text, spreadsheets and slides in ONLYOFFICE, with your own model.",
});
