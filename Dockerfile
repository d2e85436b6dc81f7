# A Farhand hub with no agents of its own. docs/hub.md says how to run it.
FROM node:22-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/build.js

FROM node:22-slim
WORKDIR /app
COPY --from=build /source/package.json ./
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
RUN chmod +x bin/farhand.js && ln -s /app/bin/farhand.js /usr/local/bin/farhand && install -d -o node -g node /data
USER node
ENV HOME=/data PORT=4271 FARHAND_HOST=0.0.0.0
VOLUME /data
EXPOSE 4271
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["node", "bin/farhand.js", "start", "--foreground", "--no-hooks"]
