import type { ModelServer } from "./model-server.ts";
import { Product, type ProductOptions } from "./product.ts";

/** Several servers on one database and one scripted model, each with a home of its own. */
export class Cluster {
  readonly #others: Product[] = [];

  private constructor(
    /** It only serves the API. */
    readonly front: Product,
  ) {}

  static async start(databaseUrl: string, options: ProductOptions = {}): Promise<Cluster> {
    const env = { COPPICE_DATABASE_URL: databaseUrl, COPPICE_WORKERS: "0", ...options.env };
    return new Cluster(await Product.start({ ...options, env }));
  }

  get model(): ModelServer {
    return this.front.model;
  }

  /** Starts one more server, which takes so many runs at once. */
  async add(workers = 4, env: Product["env"] = {}): Promise<Product> {
    const { HOME: _, COPPICE_HOME: __, ...shared } = this.front.env;
    const server = await Product.prepare({ env: { ...shared, COPPICE_WORKERS: String(workers), ...env } });
    this.#others.push(server);
    await server.serve();
    return server;
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#others, this.front].map((server) => server.dispose()));
  }
}
