import { diagnosticSchema, outcomeSchema } from '../../core/diagnostics.ts';
import { z } from '../../core/zod.ts';

/** What a runner adds to its job's files and flags when it asks the server to compile them. */
export const cudaRequestSchema = z.object({
  /** `debug` is unoptimised PTX with DWARF; `cubin` is machine code for one architecture. */
  output: z.enum(['debug', 'cubin']),
  defines: z.record(z.string().regex(/^[\p{L}_][\p{L}\p{N}_]*$/u), z.number()),
  kernelNames: z.array(z.string().max(500)).max(1000),
});
export type CudaRequest = z.infer<typeof cudaRequestSchema>;

export const cudaReplySchema = z.object({
  outcome: outcomeSchema,
  diagnostics: z.array(diagnosticSchema),
  /** The symbol of each template instance. */
  instances: z.record(z.string(), z.string()),
});
export type CudaOutput = z.infer<typeof cudaReplySchema> & { code: Uint8Array };
