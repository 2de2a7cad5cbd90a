package main

import (
	"context"
	secret "crypto/rand"
	"log"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	pb "facedown/v1"
	"google.golang.org/protobuf/proto"
)

// A table plays one game after another with the same four players.
type table struct {
	players [seatCount]*player
	id      string
	present sync.WaitGroup     // done once every seat has its first update
	actions map[uint32]*action // those under way, by the number of their event
}

type player struct {
	table       *table
	link        link
	seat, token string
	seq         uint32 // of its latest update; 0 before the first
	prompt      *pb.Prompt
}

// An action lasts from a move until all four seats have its update.
type action struct {
	mover        *player
	sent         time.Time
	seen, others int
}

// newGame returns when all four seats follow a new table. The first move waits for its turn.
func (t *table) newGame() {
	created := must(t.players[0].link.api().CreateTable(context.Background(), &pb.CreateTableRequest{
		Game:        "cockroach",
		Seats:       seatCount,
		TurnSeconds: proto.Uint32(uint32(*turnSeconds)),
		RequestId:   secret.Text(),
		Options: &pb.GameOptions{Game: &pb.GameOptions_Cockroach{
			Cockroach: &pb.CockroachOptions{LosingCount: proto.Uint32(uint32(*losingCount))},
		}},
	}))
	t.id, t.actions = created.Table.Id, map[uint32]*action{}

	var joins sync.WaitGroup
	for _, p := range t.players {
		joins.Go(func() {
			request := &pb.JoinTableRequest{TableId: t.id, RequestId: secret.Text()}
			joined := must(p.link.api().JoinTable(context.Background(), request))
			p.seat, p.token, p.seq = joined.Seat, joined.Token, 0
		})
	}
	joins.Wait()

	t.present.Add(seatCount)
	for _, p := range t.players {
		p.link.follow(p)
	}
	t.present.Wait()

	lock.Lock()
	defer lock.Unlock()
	first := slices.IndexFunc(t.players[:], func(p *player) bool { return p.prompt != nil })
	if first < 0 {
		log.Fatal("a game began with no seat to move")
	}
	turns.wait(t.players[first])
}

func (p *player) move() {
	p.table.actions[p.seq+1] = &action{mover: p, sent: time.Now()}
	p.link.act(p, secret.Text(), p.prompt.Id, randomMove(p.prompt))
}

// onUpdate takes an update that came as `size` bytes.
func (p *player) onUpdate(update *pb.Update, size int) {
	lock.Lock()
	defer lock.Unlock()
	if showsHiddenCard(update, p.seat) {
		log.Fatalf("update %d showed %s a hidden card", update.Seq, p.seat)
	}
	t, before := p.table, p.seq
	p.seq, p.prompt = update.Seq, update.Prompt
	if before == 0 {
		t.present.Done()
		return
	}
	action := t.actions[update.Seq]
	if action == nil || update.Seq != before+1 {
		log.Fatalf("%s got update %d after %d, which no move explains", p.seat, update.Seq, before)
	}
	tally.Updates++
	tally.UpdateBytes += size
	if p != action.mover {
		if action.others++; action.others == seatCount-1 {
			latencies = append(latencies, time.Since(action.sent))
		}
	}
	if p.prompt != nil {
		turns.wait(p)
	}
	if p.prompt != nil || (update.Over && action.seen == 0) {
		turns.done()
	}
	if action.seen++; action.seen == seatCount {
		t.complete(update)
	}
}

func (t *table) complete(update *pb.Update) {
	delete(t.actions, update.Seq)
	tally.Actions++
	moved[t] = struct{}{}
	if update.Over {
		tally.Games++
		go t.newGame()
	}
}

// randomMove takes any choice, and any option for each slot. All of this game's slots pick one.
func randomMove(prompt *pb.Prompt) *pb.Move {
	choice := prompt.Choices[rand.N(len(prompt.Choices))]
	move := &pb.Move{Verb: choice.Verb}
	for _, slot := range choice.Slots {
		options := slot.GetPick().Options
		pick := options[rand.N(len(options))]
		move.Values = append(move.Values, &pb.SlotValue{Slot: slot.Name, Picks: []string{pick}})
	}
	return move
}

func showsHiddenCard(update *pb.Update, seat string) bool {
	view := update.View.GetCockroach()
	own := slices.IndexFunc(view.GetSeats(), func(s *pb.CockroachSeat) bool { return s.Seat == seat })
	if own < 0 {
		log.Fatalf("update %d has no whole view", update.Seq)
	}
	overheard := func(h *pb.Happening) bool { return h.Secret && h.Seat != seat }
	return len(view.Hand) != int(view.Seats[own].HandSize) ||
		(view.Card != pb.Rank_RANK_UNSPECIFIED && !slices.Contains(view.Seen, seat)) ||
		slices.ContainsFunc(update.Happenings, overheard)
}
