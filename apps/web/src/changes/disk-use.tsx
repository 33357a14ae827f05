import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { client } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import { formatBytes } from "../ui/format.ts";
import styles from "./changes-view.module.css";

export function DiskUse(): ReactElement {
  const { data, error, refetch } = useQuery({
    queryKey: ["disk use"],
    staleTime: 0,
    queryFn: ({ signal }) => client.call("diskUse", { signal }),
  });
  const free = useMutation({ mutationFn: () => client.call("collectGarbage"), onSuccess: () => refetch() });
  return (
    <div className={styles.disk}>
      <span role="status">
        {error?.message ?? (data ? `The checkpoints of all sessions use ${formatBytes(data.bytes)}.` : "Measuring…")}
        {free.data && (free.data.objects ? ` Freed ${formatBytes(free.data.bytes)}.` : " All of it is in use.")}
      </span>
      <Button
        variant="quiet"
        title="Deletes only what no session refers to"
        disabled={free.isPending}
        onClick={() => free.mutate()}
      >
        Free unused space
      </Button>
    </div>
  );
}
