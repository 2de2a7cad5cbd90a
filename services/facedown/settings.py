"""A host's settings. Each comes from its flag, else from FACEDOWN_<NAME>, else from its default."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
    FilePath,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Port = Annotated[int, Field(ge=0, le=65535)]
Span = Annotated[int, Field(gt=0, le=10**8)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FACEDOWN_", env_ignore_empty=True, hide_input_in_errors=True
    )

    # Where things are kept
    redis: str = Field(default="", repr=False, description="The URL of Redis.")
    replicas: NonNegativeInt = Field(
        default=0, description="Replicas that must confirm an event before it counts."
    )
    broker: str = Field(
        default="", repr=False, description="The URL of Celery's broker, if not the same Redis."
    )
    archive: str = Field(
        default="", description="An fsspec URL for audited games. If empty, they stay in Redis."
    )
    retention_seconds: NonNegativeInt = Field(
        default=86400, description="How long an archived game stays in Redis."
    )
    archive_days: float = Field(
        default=0,
        ge=0,
        le=10**5,
        description="How long the archive keeps a game that has left Redis; 0 for good.",
    )
    webhooks: str = Field(default="", description="A TOML file of the receivers of webhooks.")
    data: Path = Field(default=Path("facedown-data"), description="The folder of `facedown serve`.")

    # Where it listens
    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: Port = Field(default=50051, description="The port for gRPC; 0 for any free one.")
    http_port: Port | None = Field(
        default=None, description="The port for the browser table, Connect and WebSockets."
    )
    metrics_port: Port | None = Field(default=None, description="The port for Prometheus metrics.")
    public_url: str = Field(default="", description="The browser table's address in invitations.")
    allowed_origins: Annotated[list[str], NoDecode] = Field(
        default=[], description="Other web origins that may call the API, with commas between."
    )
    tls_cert: FilePath | None = Field(default=None, description="A PEM certificate chain, for gRPC and HTTP.")
    tls_key: FilePath | None = Field(default=None, description="Its PEM private key.")
    proxies: NonNegativeInt = Field(
        default=0, description="Trusted proxies in front that add to X-Forwarded-For."
    )

    # Who may do what
    admin_token: SecretStr | None = Field(default=None, min_length=16, description="The admin token.")
    create_needs_admin: bool = Field(
        default=False, description="Only the admin token may create tables and tournaments."
    )
    matchmaking: bool | None = Field(
        default=None, description="Players may find a game. If not set, unless tables need the admin."
    )

    # Rated tables
    create_rated: bool = Field(
        default=True, description="CreateTable may make rated tables, as matchmaking and tournaments do."
    )
    rated_min_seconds: PositiveInt = Field(default=5, description="The shortest clock at a rated table.")
    rated_max_seconds: PositiveInt = Field(
        default=300, le=604800, validate_default=True, description="The longest."
    )

    # Players
    guests: bool = Field(default=True, description="Anyone may make a player with no outside account.")
    jwt_issuer: str = Field(default="", description="The `iss` of the JWTs that sign players in.")
    jwt_audience: str = Field(default="", description="What their `aud` must include.")
    jwks: str = Field(default="", description="The URL or file of the issuer's public keys.")
    oidc_client_id: str = Field(default="", description="The page's client id, if not the audience.")
    oidc_scope: str = Field(default="openid profile", description="The scopes that the page asks for.")
    oidc_origins: Annotated[list[str], NoDecode] = Field(
        default=[], description="The origin of the provider's token endpoint, if not the issuer's."
    )

    # Clocks. A table keeps those that it was made with.
    bot_millis: NonNegativeInt = Field(
        default=300, le=60_000, description="How long a bot takes over a turn."
    )
    away_millis: Span = Field(default=1000, description="The clock of a seat that left or is away.")
    fill_seconds: Span = Field(default=3600, description="How long a table waits to be filled.")
    show_up_seconds: Span = Field(default=30, description="How long a match waits for its players.")
    reveal_seconds: Span = Field(default=60, description="How long a full table waits for entropy.")
    idle_seconds: Span = Field(default=604800, description="How long a game with no clock may stand still.")
    grace_seconds: Span = Field(default=5, description="A deadline found later than this is extended.")

    # A worker's own affairs
    heartbeat_seconds: PositiveFloat = Field(
        default=10, le=10, description="A quiet stream hears within twice this."
    )
    cache_seconds: PositiveFloat = Field(
        default=120, description="How long an unwatched, idle table is cached."
    )
    cache_tables: PositiveInt = Field(default=20_000, description="The most unwatched tables in the cache.")
    log_format: Literal["json", "text"] = Field(default="json", description="The form of the process log.")
    traces: str = Field(default="", repr=False, description="The OTLP/HTTP URL to send traces to.")

    # Limits, counted by each worker
    creates_per_minute: PositiveInt = Field(default=1200, description="Tables made by one client.")
    joins_per_minute: PositiveInt = Field(default=6000, description="Seats taken by one client.")
    chats_per_minute: PositiveInt = Field(
        default=60, description="Chat lines, returns and reissues of one token."
    )
    disputes_per_minute: PositiveInt = Field(default=10, description="Disputes of one token.")
    replays_per_minute: PositiveInt = Field(
        default=600, description="Histories, exports and replays of one client."
    )
    refusals_per_minute: PositiveInt = Field(default=6000, description="Refused calls of one client.")
    guests_per_minute: PositiveInt = Field(default=600, description="Guests made by one client.")
    sign_ins_per_minute: PositiveInt = Field(default=600, description="Tries of one client to sign in.")
    player_reads_per_minute: PositiveInt = Field(
        default=6000, description="Look-ups of players by one client."
    )
    player_writes_per_minute: PositiveInt = Field(
        default=30, description="New codes and names, mutes, reports and sign-outs of one token."
    )
    tables_per_player: PositiveInt = Field(default=200, description="A player's tables that have not ended.")
    streams_per_client: PositiveInt = Field(default=2000, description="Open streams of one client.")
    subscriptions_per_client: PositiveInt = Field(default=20_000, description="Subscriptions of one client.")

    @property
    def allows_matchmaking(self) -> bool:
        return not self.create_needs_admin if self.matchmaking is None else self.matchmaking

    @field_validator("allowed_origins", "oidc_origins", mode="before")
    @classmethod
    def _split(cls, origins: object) -> object:
        return origins.replace(",", " ").split() if isinstance(origins, str) else origins

    @field_validator("rated_max_seconds")
    @classmethod
    def _is_not_below_min(cls, seconds: int, earlier: ValidationInfo) -> int:
        if seconds < earlier.data.get("rated_min_seconds", 0):
            raise ValueError("it is less than FACEDOWN_RATED_MIN_SECONDS")
        return seconds

    @field_validator("traces")
    @classmethod
    def _can_trace(cls, url: str) -> str:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("it takes a URL such as http://collector:4318/v1/traces")
        try:
            if url:
                import_module("opentelemetry.exporter.otlp.proto.http")
        except ImportError:
            raise ValueError("traces need the extra facedown[traces]") from None
        return url
