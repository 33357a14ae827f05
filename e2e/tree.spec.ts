import { type Product, pausing } from "@coppice/testing";
import { expect, test } from "./fixtures.ts";
