# From the project's root: docker build -f deploy/Dockerfile -t facedown:1.1.0 .
FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/facedown && /opt/facedown/bin/pip install --no-cache-dir -c constraints.txt '.[s3,traces]'

FROM python:3.14-slim
# A new volume takes the owner of the folder that it is mounted on.
RUN groupadd --gid 10001 facedown && useradd --uid 10001 --gid 10001 --create-home facedown \
 && install -d -o facedown -g facedown /archive
COPY --from=build /opt/facedown /opt/facedown
COPY deploy/healthcheck.py /opt/healthcheck.py
ENV PATH=/opt/facedown/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/facedown
EXPOSE 50051 8080 9100
ENTRYPOINT ["facedown"]
CMD ["worker", "--host", "0.0.0.0"]
