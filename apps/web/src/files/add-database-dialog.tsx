import { DatabaseName, DatabaseUrl } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import { client, refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { showDatabase } from "../data/navigation.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { DatabaseFailure } from "./database-failure.tsx";
import { DATABASES_KEY, useDatabases } from "./database-list.tsx";

/** The database's own name, if the URL is whole. Part of one may be the password. */
function nameIn(url: string): string {
  const { data } = DatabaseUrl.safeParse(url);
  return (data && DatabaseName.safeParse(decodeURIComponent(new URL(data).pathname.slice(1))).data) || "";
}

export function AddDatabaseDialog({ onClose }: { onClose(): void }): ReactElement {
  const { data: databases = [] } = useDatabases();
  const [url, setUrl] = useState("");
  const [typedName, setTypedName] = useState<string>();
  const name = typedName ?? nameIn(url);
  const test = useMutation({ mutationFn: () => client.call("testDatabase", { body: { url } }), meta: SHOWS_OWN_ERROR });
  const add = useMutation({
    async mutationFn() {
      if (databases.some((each) => each.name === name))
        throw new Error(`There is a database "${name}" already. Give this one another name.`);
      return client.call("addDatabase", { name, body: { url } });
    },
    async onSuccess() {
      await refresh(DATABASES_KEY);
      showDatabase(name);
      onClose();
    },
    meta: SHOWS_OWN_ERROR,
  });
  return (
    <FormDialog
      title="Add a database"
      isWide
      action={test.isSuccess ? "Add" : test.isPending ? "Testing…" : "Test"}
      state={{ isPending: test.isPending || add.isPending, error: add.error }}
      onSubmit={() => (test.isSuccess ? add : test).mutate()}
      onClose={onClose}
    >
      <Field
        label="URL"
        type="password"
        autoComplete="new-password"
        required
        placeholder="postgres://user:password@host/database"
        hint="For MySQL or MariaDB, start with mysql://. Stored on the server, and never shown again. For SQLite, upload the file."
        value={url}
        onChange={({ target }) => {
          setUrl(target.value);
          test.reset();
          add.reset();
        }}
      />
      <Field
        label="Name"
        required={test.isSuccess}
        hint="What the agent calls it. It can read all that the account can, in every session."
        value={name}
        onChange={({ target }) => setTypedName(target.value)}
      />
      {test.error && <DatabaseFailure error={test.error} />}
      {test.data && (
        <Notice icon={CircleCheck} title="It works.">
          The account can read {formatCount(test.data.tableCount, "table")}, and the agent can change nothing.
        </Notice>
      )}
    </FormDialog>
  );
}
