# docs/guides/hosting.md says how to run it, and what the sandbox needs of Docker.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build
# The build, and only the libraries that it loads, as the lockfile has them.
RUN mkdir ../coppice && cp -r package.json pnpm-lock.yaml pnpm-workspace.yaml LICENSE dist examples ../coppice \
    && cd ../coppice \
    && npx -y "$(node -p 'require("./package.json").packageManager')" install --prod --frozen-lockfile --ignore-scripts \
    && chmod +x dist/cli.js

FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /coppice /opt/coppice
RUN ln -s /opt/coppice/dist/cli.js /usr/local/bin/coppice && install -d -o node -g node /var/lib/coppice
USER node
WORKDIR /home/node
ENV COPPICE_HOME=/var/lib/coppice COPPICE_HOST=0.0.0.0 COPPICE_LOG_FORMAT=json
VOLUME /var/lib/coppice
EXPOSE 4317
HEALTHCHECK --interval=5s --timeout=10s --start-period=60s \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 4317}/api/ready`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# It reaps the processes that commands leave behind, and passes SIGTERM to the server alone.
ENTRYPOINT ["tini", "--", "coppice"]
CMD ["serve"]
