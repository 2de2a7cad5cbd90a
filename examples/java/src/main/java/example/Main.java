package example;

import com.google.protobuf.ByteString;
import facedown.v1.*;
import io.grpc.StatusRuntimeException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Iterator;
import java.util.Set;
import java.util.UUID;

/** A player for any Facedown game: mvn -q compile exec:java -Dexec.args="SERVER TABLE" */
public final class Main {
  private final Host host;
  private final String table;
  private final byte[] entropy = new byte[32];
  private Update last = Update.getDefaultInstance(); // where to resume; null for the present
  private String answered = ""; // the id of the last prompt answered
  private Instant heard;

  private Main(Host host, String table) {
    this.host = host;
    this.table = table;
  }

  public static void main(String[] args) throws Exception {
    if (args.length != 2) {
      fail("usage: mvn -q compile exec:java -Dexec.args=\"SERVER TABLE\"");
    }
    try (Host host = new Host(args[0])) {
      Main player = new Main(host, args[1]);
      player.join();
      player.play();
    } catch (StatusRuntimeException error) {
      String reason = Host.reason(error);
      fail(reason.isEmpty() ? error.getMessage() : reason + ": " + error.getStatus().getDescription());
    }
  }

  /** Chooses its entropy only after it has seen the host's commitment. */
  private void join() throws InterruptedException, NoSuchAlgorithmException {
    host.addHeader("facedown-table", table);
    GetTableRequest look = GetTableRequest.newBuilder().setTableId(table).build();
    Table seen = host.retry(stub -> stub.getTable(look)).getTable();
    new SecureRandom().nextBytes(entropy);
    JoinTableRequest request = JoinTableRequest.newBuilder()
        .setTableId(table)
        .setName("Java")
        .setRequestId(UUID.randomUUID().toString())
        .setEntropyHash(ByteString.copyFrom(MessageDigest.getInstance("SHA-256").digest(entropy)))
        .setCommitment(seen.getCommitment())
        .build();
    host.addHeader("authorization", "Bearer " + host.retry(stub -> stub.joinTable(request)).getToken());
  }

  private void play() throws InterruptedException {
    for (heard = Instant.now(); last == null || !last.getOver(); Thread.sleep(Host.PAUSE_MILLIS)) {
      try {
        watch();
      } catch (StatusRuntimeException error) {
        if (Host.reason(error).equals("HISTORY_LOST")) {
          last = null;
          answered = "";
        } else if (!Host.isPassing(error) || Instant.now().isAfter(heard.plus(Host.PATIENCE))) {
          throw error;
        }
      }
    }
  }

  /** Follows one stream. */
  private void watch() throws InterruptedException {
    WatchRequest.Builder request = WatchRequest.newBuilder().setTableId(table);
    if (last != null) {
      request.setAfterSeq(last.getSeq()).setAfterHash(last.getHash());
    }
    for (Iterator<WatchResponse> stream = host.stub().watch(request.build()); stream.hasNext(); ) {
      WatchResponse response = stream.next();
      heard = Instant.now();
      if (response.hasUpdate()) {
        last = response.getUpdate();
        last.getHappeningsList().forEach(happening -> System.out.println(happening.getText()));
        if (!response.getBehind()) {
          answer(last);
        }
      }
    }
  }

  /** Does what an update asks of this seat, if anything. */
  private void answer(Update update) throws InterruptedException {
    try {
      if (update.getTable().getState() == TableState.TABLE_STATE_REVEALING) {
        RevealEntropyRequest request = RevealEntropyRequest.newBuilder()
            .setTableId(table)
            .setRequestId("reveal")
            .setEntropy(ByteString.copyFrom(entropy))
            .build();
        host.retry(stub -> stub.revealEntropy(request));
      } else if (update.hasPrompt() && !update.getPrompt().getId().equals(answered)) {
        answered = update.getPrompt().getId();
        ActRequest request = ActRequest.newBuilder()
            .setTableId(table)
            .setRequestId(UUID.randomUUID().toString())
            .setPromptId(answered)
            .setMove(Moves.choose(update.getPrompt()))
            .build();
        host.retry(stub -> stub.act(request));
      }
    } catch (StatusRuntimeException error) {
      if (!Set.of("STALE_PROMPT", "TABLE_ENDED").contains(Host.reason(error))) {
        throw error;
      }
    }
  }

  private static void fail(String message) {
    System.err.println(message);
    System.exit(1);
  }
}
