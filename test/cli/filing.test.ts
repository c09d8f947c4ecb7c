import { testFiling } from "../support/filing.ts";

testFiling();
