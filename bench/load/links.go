package main

import (
	"context"
	"log"

	pb "facedown/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
)

const largestBatch = 1000

// A link is how a player reaches its worker. Neither follow nor act waits for the answer.
type link interface {
	api() pb.TableServiceClient
	follow(p *player)
	act(p *player, requestID, promptID string, move *pb.Move)
}

// connect makes the tables and links their players to the workers, as -mode and -scatter say.
func connect(workers []string) []*table {
	shared := map[string]*playLink{}
	linkTo := func(worker string) link {
		switch *mode {
		case "streams":
			return newPlayLink(worker, 1)
		case "unary":
			return unaryLink{dial(worker)}
		case "batched":
			if shared[worker] == nil {
				shared[worker] = newPlayLink(worker, seatCount**tableCount)
			}
			return shared[worker]
		}
		log.Fatalf("there is no mode %q", *mode)
		return nil
	}
	tables := make([]*table, *tableCount)
	for number := range tables {
		t := &table{}
		for seat := range t.players {
			place := number
			if *scatter {
				place += seat
			}
			t.players[seat] = &player{table: t, link: linkTo(workers[place%len(workers)])}
		}
		tables[number] = t
	}
	return tables
}

// A unaryLink moves with Act, and opens a Watch stream for each game.
type unaryLink struct{ client pb.TableServiceClient }

func (l unaryLink) api() pb.TableServiceClient { return l.client }

func withToken(token string) context.Context {
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
}

func (l unaryLink) follow(p *player) {
	stream := must(l.client.Watch(withToken(p.token), &pb.WatchRequest{TableId: p.table.id}))
	go func() {
		for over := false; !over; {
			var response pb.WatchResponse
			if sizes := receive(stream, &response); response.GetUpdate() != nil {
				over = response.GetUpdate().Over
				p.onUpdate(response.GetUpdate(), sizes[0])
			}
		}
		expectEnd(stream)
	}()
}

func (l unaryLink) act(p *player, requestID, promptID string, move *pb.Move) {
	asSeat := withToken(p.token)
	request := &pb.ActRequest{
		TableId: p.table.id, RequestId: requestID, PromptId: promptID, Answer: &pb.ActRequest_Move{Move: move},
	}
	go func() { must(l.client.Act(asSeat, request)) }()
}

// A playLink is one Play stream, for one player or many. It outlasts their games.
type playLink struct {
	client  pb.TableServiceClient
	outbox  chan *pb.PlayRequest
	players []*player // by subscription id, from 1
	ids     map[*player]uint32
}

func newPlayLink(worker string, players int) *playLink {
	l := &playLink{client: dial(worker), outbox: make(chan *pb.PlayRequest, 2*players), ids: map[*player]uint32{}}
	stream := must(l.client.Play(context.Background()))
	go l.write(stream)
	go l.read(stream)
	return l
}

func (l *playLink) api() pb.TableServiceClient { return l.client }

func (l *playLink) follow(p *player) {
	lock.Lock()
	defer lock.Unlock()
	if l.ids[p] == 0 {
		l.players = append(l.players, p)
		l.ids[p] = uint32(len(l.players))
	}
	l.outbox <- &pb.PlayRequest{Subscriptions: []*pb.Subscription{{Id: l.ids[p], TableId: p.table.id, Token: p.token}}}
}

func (l *playLink) act(p *player, requestID, promptID string, move *pb.Move) {
	l.outbox <- &pb.PlayRequest{Moves: []*pb.PlayMove{{
		Subscription: l.ids[p], RequestId: requestID, PromptId: promptID, Answer: &pb.PlayMove_Move{Move: move},
	}}}
}

// write sends whatever is ready as one batch, and never waits for more.
func (l *playLink) write(stream grpc.ClientStream) {
	for batch := range l.outbox {
		for range min(len(l.outbox), largestBatch-1) {
			next := <-l.outbox
			batch.Subscriptions = append(batch.Subscriptions, next.Subscriptions...)
			batch.Moves = append(batch.Moves, next.Moves...)
		}
		if stream.SendMsg(batch) != nil {
			return // read gets the stream's status
		}
	}
}

func (l *playLink) read(stream grpc.ClientStream) {
	for {
		var response pb.PlayResponse
		sizes := receive(stream, &response)
		for _, refused := range response.Errors {
			log.Fatalf("a subscription was refused: %v", refused.Status)
		}
		for _, result := range response.Results {
			if result.Status != nil {
				log.Fatalf("a move was refused: %v", result.Status)
			}
		}
		lock.Lock()
		players := l.players
		lock.Unlock()
		for i, update := range response.Updates {
			players[update.Subscription-1].onUpdate(update.Update, sizes[i])
		}
	}
}
