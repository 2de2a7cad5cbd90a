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
	calls() *grpc.ClientConn // for making and joining tables
	follow(p *player)
	act(p *player, move *pb.PlayMove)
}

// A carrier is a Play stream. receive gives the bytes of each update, as if it had come alone.
type carrier interface {
	send(batch *pb.PlayRequest) error
	receive(response *pb.PlayResponse) []int
}

// connect makes the tables and links their players to the workers, as -mode and -scatter say.
func connect(workers, sockets []string) []*table {
	shared := map[string]*playLink{}
	lobbies := map[string]*grpc.ClientConn{}
	linkTo := func(place int) link {
		switch worker := workers[place]; *mode {
		case "websocket":
			if lobbies[worker] == nil {
				lobbies[worker] = dial(worker)
			}
			return newPlayLink(lobbies[worker], openSocket(sockets[place]), 1)
		case "streams":
			conn := dial(worker)
			return newPlayLink(conn, openStream(conn), 1)
		case "unary":
			return unaryLink{dial(worker)}
		case "batched":
			if shared[worker] == nil {
				conn := dial(worker)
				shared[worker] = newPlayLink(conn, openStream(conn), (seatCount+*spectators)**tableCount)
			}
			return shared[worker]
		}
		log.Fatalf("there is no mode %q", *mode)
		return nil
	}
	tables := make([]*table, *tableCount)
	for number := range tables {
		t := &table{viewers: make([]*player, seatCount+*spectators)}
		for seat := range t.viewers {
			place := number
			if *scatter {
				place += seat
			}
			t.viewers[seat] = &player{table: t, link: linkTo(place % len(workers))}
		}
		tables[number] = t
	}
	return tables
}

// A unaryLink moves with Act, and opens a Watch stream for each game.
type unaryLink struct{ conn *grpc.ClientConn }

func (l unaryLink) calls() *grpc.ClientConn { return l.conn }

func withToken(token string) context.Context {
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
}

func (l unaryLink) follow(p *player) {
	stream := must(pb.NewTableServiceClient(l.conn).Watch(withToken(p.token), &pb.WatchRequest{TableId: p.table.id}))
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

func (l unaryLink) act(p *player, move *pb.PlayMove) {
	asSeat := withToken(p.token)
	request := &pb.ActRequest{
		TableId: p.table.id, RequestId: move.RequestId, PromptId: move.PromptId,
		Answer: &pb.ActRequest_Move{Move: move.GetMove()},
	}
	go func() { must(pb.NewTableServiceClient(l.conn).Act(asSeat, request)) }()
}

// A playLink is one Play stream, for one player or many. It outlasts their games.
type playLink struct {
	conn    *grpc.ClientConn
	outbox  chan *pb.PlayRequest
	players []*player // by subscription id, from 1
	ids     map[*player]uint32
}

func newPlayLink(conn *grpc.ClientConn, stream carrier, players int) *playLink {
	l := &playLink{conn: conn, outbox: make(chan *pb.PlayRequest, 2*players), ids: map[*player]uint32{}}
	go l.write(stream)
	go l.read(stream)
	return l
}

func (l *playLink) calls() *grpc.ClientConn { return l.conn }

func (l *playLink) follow(p *player) {
	lock.Lock()
	defer lock.Unlock()
	if l.ids[p] == 0 {
		l.players = append(l.players, p)
		l.ids[p] = uint32(len(l.players))
	}
	l.outbox <- &pb.PlayRequest{Subscriptions: []*pb.Subscription{{Id: l.ids[p], TableId: p.table.id, Token: p.token}}}
}

func (l *playLink) act(p *player, move *pb.PlayMove) {
	move.Subscription = l.ids[p]
	l.outbox <- &pb.PlayRequest{Moves: []*pb.PlayMove{move}}
}

// write sends whatever is ready as one batch, and never waits for more.
func (l *playLink) write(stream carrier) {
	for batch := range l.outbox {
		for range min(len(l.outbox), largestBatch-1) {
			next := <-l.outbox
			batch.Subscriptions = append(batch.Subscriptions, next.Subscriptions...)
			batch.Moves = append(batch.Moves, next.Moves...)
		}
		if stream.send(batch) != nil {
			return // read gets the stream's status
		}
	}
}

func (l *playLink) read(stream carrier) {
	for {
		var response pb.PlayResponse
		sizes := stream.receive(&response)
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
