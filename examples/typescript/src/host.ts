import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import type { TableServiceClient } from "../gen/facedown/v1/TableService";
import type { ProtoGrpcType } from "../gen/table_service";

export const PAUSE = 250;
export const PATIENCE = 120_000;

/** Also renews a stream, so one that dies in silence costs no more than this. */
export const limit = (): grpc.CallOptions => ({ deadline: Date.now() + 30_000 });

export function connect(server: string): TableServiceClient {
  const definition = loadSync("facedown/v1/table_service.proto", {
    includeDirs: [join(__dirname, "../../../../proto")],
    enums: String,
    defaults: true,
    oneofs: true,
  });
  const { facedown } = grpc.loadPackageDefinition(definition) as unknown as ProtoGrpcType;
  return new facedown.v1.TableService(server, grpc.credentials.createInsecure());
}

export function reason(error: unknown): string {
  return String((error as Partial<grpc.ServiceError>).metadata?.get("facedown-reason")[0] ?? "");
}

/** Whether a call's failure is worth another try. One with no reason came from the network. */
export function isPassing(error: unknown): boolean {
  const { code, metadata } = error as Partial<grpc.ServiceError>;
  return metadata !== undefined && (code === grpc.status.UNAVAILABLE || !reason(error));
}

/** Sends the same request, and so the same request id, until the host answers it. */
export async function retry<Reply>(send: (done: grpc.requestCallback<Reply>) => void): Promise<Reply> {
  for (const start = Date.now(); ; await sleep(PAUSE)) {
    try {
      return await new Promise((resolve, reject) =>
        send((error, reply) => (reply ? resolve(reply) : reject(error))),
      );
    } catch (error) {
      if (!isPassing(error) || Date.now() - start > PATIENCE) throw error;
    }
  }
}
