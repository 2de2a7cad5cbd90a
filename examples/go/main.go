// A player for any Facedown game, which signs its moves: go generate && go run . SERVER TABLE
package main

//go:generate buf generate

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	pb "player/gen/facedown/v1"
)

type player struct {
	tables   pb.TableServiceClient
	table    string
	seat     string
	entropy  []byte
	key      ed25519.PrivateKey
	last     *pb.Update // where to resume; nil for the present
	answered string     // the id of the last prompt answered
	heard    time.Time
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: go run . SERVER TABLE")
	}
	if err := play(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func play(server, table string) error {
	conn, err := grpc.NewClient(server,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithUnaryInterceptor(retry))
	if err != nil {
		return err
	}
	defer conn.Close()
	p := &player{tables: pb.NewTableServiceClient(conn), table: table, last: &pb.Update{}}
	ctx := metadata.AppendToOutgoingContext(context.Background(), "facedown-table", table)
	token, err := p.join(ctx)
	if err != nil {
		return err
	}
	ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	for p.heard = time.Now(); !p.last.GetOver(); time.Sleep(pause) {
		if err := p.watch(ctx); hasReason(err, "HISTORY_LOST") {
			p.last, p.answered = nil, ""
		} else if err != nil {
			return err
		} else if time.Since(p.heard) > patience {
			return errors.New("the host is out of reach")
		}
	}
	return nil
}

// join chooses its entropy only after it has seen the host's commitment.
func (p *player) join(ctx context.Context) (token string, err error) {
	seen, err := p.tables.GetTable(ctx, &pb.GetTableRequest{TableId: p.table})
	if err != nil {
		return "", err
	}
	p.entropy = make([]byte, 32)
	rand.Read(p.entropy)
	hash := sha256.Sum256(p.entropy)
	if _, p.key, err = ed25519.GenerateKey(nil); err != nil {
		return "", err
	}
	joined, err := p.tables.JoinTable(ctx, &pb.JoinTableRequest{
		TableId: p.table, Name: "Go", RequestId: rand.Text(),
		EntropyHash: hash[:], Commitment: seen.Table.Commitment,
		PublicKey: p.publicKey(),
	})
	if err != nil {
		return "", err
	}
	p.seat = joined.Seat
	return joined.Token, p.checkKey(joined.Table)
}

// watch follows one stream. It gives nil if the stream has ended or may be resumed.
func (p *player) watch(ctx context.Context) error {
	request := &pb.WatchRequest{TableId: p.table}
	if p.last != nil {
		request.AfterSeq, request.AfterHash = &p.last.Seq, p.last.Hash
	}
	limited, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	stream, err := p.tables.Watch(limited, request)
	if err != nil {
		return nil // the host never saw it
	}
	for {
		response, err := stream.Recv()
		if err != nil {
			return refused(err, stream.Trailer())
		}
		p.heard = time.Now()
		update := response.GetUpdate()
		if update == nil {
			continue // a heartbeat
		}
		p.last = update
		for _, happening := range update.Happenings {
			fmt.Println(happening.Text)
		}
		if response.Behind {
			continue
		}
		if err := p.answer(ctx, update); err != nil && !hasReason(err, "STALE_PROMPT", "TABLE_ENDED") {
			return err
		}
	}
}

// answer does what an update asks of this seat, if anything.
func (p *player) answer(ctx context.Context, update *pb.Update) (err error) {
	if update.GetTable().GetState() == pb.TableState_TABLE_STATE_REVEALING {
		_, err = p.tables.RevealEntropy(ctx, &pb.RevealEntropyRequest{
			TableId: p.table, RequestId: "reveal", Entropy: p.entropy,
		})
	} else if prompt := update.Prompt; prompt != nil && prompt.Id != p.answered {
		p.answered = prompt.Id
		text := choose(prompt)
		_, err = p.tables.Act(ctx, &pb.ActRequest{
			TableId: p.table, RequestId: rand.Text(), PromptId: prompt.Id,
			Answer: &pb.ActRequest_Text{Text: text}, Signature: p.sign(prompt, text),
		})
	}
	return err
}

func hasReason(err error, reasons ...string) bool {
	var r refusal
	return errors.As(err, &r) && slices.Contains(reasons, r.reason)
}
