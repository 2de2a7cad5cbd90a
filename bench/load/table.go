package main

import (
	"context"
	"crypto/ed25519"
	secret "crypto/rand"
	"log"
	"slices"
	"sync"
	"time"

	pb "facedown/v1"
	"google.golang.org/protobuf/proto"
)

// A table plays one game after another with the same four players, and the same spectators.
type table struct {
	viewers []*player // the seats come first
	id      string
	present sync.WaitGroup     // done once every viewer has its first update
	actions map[uint32]*action // those under way, by the number of their event
}

type player struct {
	table       *table
	link        link
	own         string             // with -signed, the player's own token
	key         ed25519.PrivateKey // and its key at this table
	seat, token string             // empty for a spectator
	seq         uint32             // of its latest update; 0 before the first
	prompt      *pb.Prompt         // if it is the first of the seats that the table waits for
}

// An action lasts from a move until every viewer has its update.
type action struct {
	mover        *player
	sent         time.Time
	seen, others int
}

// newGame returns when every viewer follows a new table. The first move waits for its turn.
func (t *table) newGame() {
	request := &pb.CreateTableRequest{
		Game:          *game,
		Seats:         seatCount,
		TurnSeconds:   proto.Uint32(uint32(*turnSeconds)),
		WindowSeconds: proto.Uint32(uint32(*turnSeconds)),
		RequestId:     secret.Text(),
	}
	if *game == "cockroach" {
		options := &pb.CockroachOptions{LosingCount: proto.Uint32(uint32(*losingCount))}
		request.Options = &pb.GameOptions{Game: &pb.GameOptions_Cockroach{Cockroach: options}}
	}
	created := must(pb.NewTableServiceClient(t.viewers[0].link.calls()).CreateTable(context.Background(), request))
	t.id, t.actions = created.Table.Id, map[uint32]*action{}

	var joins sync.WaitGroup
	for _, p := range t.viewers[:seatCount] {
		joins.Go(p.join)
	}
	joins.Wait()

	t.present.Add(len(t.viewers))
	for _, p := range t.viewers {
		p.seq = 0
		p.link.follow(p)
	}
	t.present.Wait()

	lock.Lock()
	defer lock.Unlock()
	first := t.next()
	if first == nil {
		log.Fatal("a game began with no seat to move")
	}
	turns.wait(first)
}

func (p *player) join() {
	request, caller := &pb.JoinTableRequest{TableId: p.table.id, RequestId: secret.Text()}, context.Background()
	if *signed {
		if p.own == "" {
			guest := &pb.CreatePlayerRequest{Name: secret.Text()[:8], RequestId: secret.Text()}
			p.own = must(pb.NewPlayerServiceClient(p.link.calls()).CreatePlayer(caller, guest)).Token
		}
		request.PublicKey, p.key, _ = ed25519.GenerateKey(nil)
		caller = withToken(p.own)
	}
	joined := must(pb.NewTableServiceClient(p.link.calls()).JoinTable(caller, request))
	p.seat, p.token = joined.Seat, joined.Token
}

func (t *table) next() *player {
	if place := slices.IndexFunc(t.viewers, func(p *player) bool { return p.prompt != nil }); place >= 0 {
		return t.viewers[place]
	}
	return nil
}

func (p *player) move() {
	p.table.actions[p.seq+1] = &action{mover: p, sent: time.Now()}
	p.link.act(p, p.answer())
}

// onUpdate takes an update that came as `size` bytes.
func (p *player) onUpdate(update *pb.Update, size int) {
	lock.Lock()
	defer lock.Unlock()
	if showsHiddenCard(update, p.seat) {
		log.Fatalf("update %d showed %q a hidden card, or no whole view", update.Seq, p.seat)
	}
	t, before := p.table, p.seq
	p.seq, p.prompt = update.Seq, nil
	if len(update.Waiting) > 0 && update.Waiting[0].Seat == p.seat {
		p.prompt = update.Prompt // in a window the seats take turns, so that no move is stale
	}
	if before == 0 {
		t.present.Done()
		return
	}
	action := t.actions[update.Seq]
	if action == nil || update.Seq != before+1 {
		log.Fatalf("%q got update %d after %d, which no move explains", p.seat, update.Seq, before)
	}
	tally.Updates++
	tally.UpdateBytes += size
	if p != action.mover && p.seat != "" {
		if action.others++; action.others == seatCount-1 {
			latencies = append(latencies, time.Since(action.sent))
		}
	}
	if p.prompt != nil && *spectators == 0 {
		turns.pass(p)
	}
	if action.seen++; action.seen == len(t.viewers) {
		t.complete(update)
	}
}

func (t *table) complete(update *pb.Update) {
	delete(t.actions, update.Seq)
	tally.Actions++
	moved[t] = struct{}{}
	if update.Over {
		tally.Games++
		turns.pass(nil)
		turns.underWay.Go(t.newGame)
	} else if *spectators > 0 {
		turns.pass(t.next()) // only now, or the seats would leave the crowd behind
	}
	turns.underWay.Done()
}
