import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inherited } from "../environment.ts";

function globalSetting(key: string): Promise<string> {
  const env = inherited(["HOME", "XDG_CONFIG_HOME"]);
  return new Promise((resolve) => {
    execFile("/usr/bin/git", ["config", "--global", "--includes", key], { cwd: "/", env }, (_, out) =>
      resolve(out.trim()),
    );
  });
}

/** Git refuses to commit without a name and an address. The sandbox's home gets the user's, and none of their other settings. */
export async function shareGitIdentity(home: string): Promise<void> {
  const [name, email] = await Promise.all([globalSetting("user.name"), globalSetting("user.email")]);
  if (!name || !email) return;
  const settings = `[user]\n\tname = ${JSON.stringify(name)}\n\temail = ${JSON.stringify(email)}\n`;
  // Never over what a command has put there, which could be a link to a file of the host.
  await writeFile(join(home, ".gitconfig"), settings, { flag: "wx" }).catch(() => undefined);
}
