import { Product, type ProductOptions } from "@coppice/testing";
import { test as base, expect } from "@playwright/test";
import { Workbench } from "./workbench.ts";

interface Fixtures {
  productOptions: ProductOptions;
  /** The built product, with a home and a scripted model server for this test alone. */
  product: Product;
  /** The page, opened on the product. */
  app: Workbench;
}

export const test = base.extend<Fixtures>({
  productOptions: [{}, { option: true }],

  async product({ productOptions }, use) {
    const product = await Product.start(productOptions);
    await use(product);
    await product.dispose();
  },

  async context({ context }, use) {
    const faults: string[] = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack ?? fault.error().message));
    await context.exposeFunction("reportViolation", (violation: string) => faults.push(violation));
    await context.addInitScript(
      `addEventListener("securitypolicyviolation", (event) => reportViolation(event.violatedDirective + " " + event.blockedURI))`,
    );
    await use(context);
    expect(faults, "uncaught errors and violations of the security policy").toEqual([]);
  },

  async app({ page, product }, use) {
    const app = new Workbench(page);
    await app.open(product.url);
    await use(app);
  },
});

export { expect };
