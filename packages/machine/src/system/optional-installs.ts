// SDKs too large for everyone's install. The user adds one to a folder of the home, which works however Coppice was installed.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parseJson } from "@coppice/protocol";
import * as z from "zod";

/** Each is also a dev dependency of the root package, at the same version. So a clone has them all. */
const SDKS = {
  daytona: { title: "Daytona's SDK", name: "@daytona/sdk", version: "0.227.3" },
  feishu: { title: "Feishu's SDK", name: "@larksuiteoapi/node-sdk", version: "1.74.0" },
};
export type OptionalSdk = keyof typeof SDKS;

const Manifest = z.object({ version: z.string() });

function versionIn(folder: string): string | undefined {
  const file = join(folder, "package.json");
  return existsSync(file) ? Manifest.safeParse(parseJson(readFileSync(file, "utf8"))).data?.version : undefined;
}

export class OptionalInstalls {
  /** No tool may be able to write to `folder`, since the server runs what is in it. */
  constructor(readonly folder: string) {}

  /** The SDK's main file. If it is missing or of another version, the error ends with the command that installs it. */
  find(sdk: OptionalSdk): string {
    const { title, name, version } = SDKS[sdk];
    const besideCoppice = createRequire(import.meta.url).resolve.paths(name) ?? [];
    const modules = [join(this.folder, "node_modules"), ...besideCoppice].find(
      (place) => versionIn(join(place, name)) === version,
    );
    if (modules) return createRequire(modules).resolve(name);
    const prefix = /^[\w./-]+$/.test(this.folder) ? this.folder : `'${this.folder.replaceAll("'", "'\\''")}'`;
    throw new Error(
      `${title} ${version} is not installed. Run: npm install --prefix ${prefix} --ignore-scripts --save-exact ${name}@${version}`,
    );
  }

  /** Give the type as `typeof import("the-sdk")`. */
  load<Sdk>(sdk: OptionalSdk): Sdk {
    return createRequire(import.meta.url)(this.find(sdk));
  }
}
