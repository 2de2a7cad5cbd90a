package example;

import facedown.v1.TableServiceGrpc;
import facedown.v1.TableServiceGrpc.TableServiceBlockingStub;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;

/** A connection, with the headers that every call carries. */
final class Host implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);
  static final long PAUSE_MILLIS = 250;
  // Also renews a stream, so one that dies in silence costs no more than this.
  private static final Duration CALL_LIMIT = Duration.ofSeconds(30);

  private final ManagedChannel channel;
  private final Metadata headers = new Metadata();

  Host(String server) {
    channel = Grpc.newChannelBuilder(server, InsecureChannelCredentials.create()).build();
  }

  void addHeader(String name, String value) {
    headers.put(key(name), value);
  }

  /** A stub for one call. */
  TableServiceBlockingStub stub() {
    return TableServiceGrpc.newBlockingStub(channel)
        .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
        .withDeadlineAfter(CALL_LIMIT);
  }

  /** Sends the same request, and so the same request id, until the host answers it. */
  <Reply> Reply retry(Function<TableServiceBlockingStub, Reply> call) throws InterruptedException {
    for (Instant end = Instant.now().plus(PATIENCE); ; Thread.sleep(PAUSE_MILLIS)) {
      try {
        return call.apply(stub());
      } catch (StatusRuntimeException error) {
        if (!isPassing(error) || Instant.now().isAfter(end)) {
          throw error;
        }
      }
    }
  }

  /** Whether a failure is worth another try. One with no reason came from the network. */
  static boolean isPassing(StatusRuntimeException error) {
    return error.getStatus().getCode() == Status.Code.UNAVAILABLE || reason(error).isEmpty();
  }

  static String reason(StatusRuntimeException error) {
    Metadata trailers = Objects.requireNonNullElseGet(error.getTrailers(), Metadata::new);
    return Objects.requireNonNullElse(trailers.get(key("facedown-reason")), "");
  }

  private static Metadata.Key<String> key(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }
}
