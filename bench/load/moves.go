package main

import (
	"crypto/ed25519"
	secret "crypto/rand"
	"math/rand/v2"
	"slices"
	"strings"

	pb "facedown/v1"
	"google.golang.org/protobuf/proto"
)

// answer makes a random move for the player's prompt, as text and signed if the player has a key.
func (p *player) answer() *pb.PlayMove {
	choice := p.prompt.Choices[rand.N(len(p.prompt.Choices))]
	move := &pb.Move{Verb: choice.Verb}
	for _, slot := range choice.Slots {
		move.Values = append(move.Values, randomValue(slot, move.Values))
	}
	answer := &pb.PlayMove{RequestId: secret.Text(), PromptId: p.prompt.Id, Answer: &pb.PlayMove_Move{Move: move}}
	if p.key != nil {
		text := inNotation(choice, move)
		statement := "facedown move\x00" + p.table.id + "\x00" + p.seat + "\x00" + string(p.prompt.AskedHash) + text
		answer.Answer, answer.Signature = &pb.PlayMove_Text{Text: text}, ed25519.Sign(p.key, []byte(statement))
	}
	return answer
}

// inNotation writes a move of Cockroach Poker, whose slots are all picks.
func inNotation(choice *pb.Choice, move *pb.Move) string {
	words := []string{move.Verb}
	for i, slot := range choice.Slots {
		words = slices.Concat(words, strings.Fields(slot.Prefix), move.Values[i].Picks)
	}
	return strings.Join(words, " ")
}

func randomValue(slot *pb.Slot, earlier []*pb.SlotValue) *pb.SlotValue {
	value := &pb.SlotValue{Slot: slot.Name}
	switch kind := slot.Kind.(type) {
	case *pb.Slot_Pick:
		most := kind.Pick.Most
		for _, each := range earlier {
			if each.Slot == kind.Pick.Within {
				most = min(most, uint32(len(each.Picks)))
			}
		}
		for _, place := range rand.Perm(len(kind.Pick.Options))[:between(kind.Pick.Least, most)] {
			value.Picks = append(value.Picks, kind.Pick.Options[place])
		}
	case *pb.Slot_Range:
		value.Amount = proto.Uint32(between(kind.Range.Least, kind.Range.Most))
	case *pb.Slot_Split:
		owed := kind.Split.Total
		for _, limit := range kind.Split.Caps {
			share := min(owed, limit.Amount)
			value.Shares, owed = append(value.Shares, &pb.Share{Seat: limit.Seat, Amount: share}), owed-share
		}
	}
	return value
}

func between(least, most uint32) uint32 { return least + rand.N(most-least+1) }

// showsHiddenCard checks an update for a seat, or for a spectator if the seat is empty.
func showsHiddenCard(update *pb.Update, seat string) bool {
	handSize := 0
	if view := update.View.GetCosmic(); view != nil {
		if own := slices.IndexFunc(view.Seats, func(s *pb.CosmicSeat) bool { return s.Seat == seat }); own >= 0 {
			handSize = int(view.Seats[own].HandSize)
		}
		return len(view.Seats) != seatCount || len(view.Hand) != handSize
	}
	view := update.View.GetCockroach()
	if own := slices.IndexFunc(view.GetSeats(), func(s *pb.CockroachSeat) bool { return s.Seat == seat }); own >= 0 {
		handSize = int(view.Seats[own].HandSize)
	}
	overheard := func(h *pb.Happening) bool { return h.Secret && h.Seat != seat }
	return len(view.GetSeats()) != seatCount || len(view.Hand) != handSize ||
		(view.Card != pb.Rank_RANK_UNSPECIFIED && !slices.Contains(view.Seen, seat)) ||
		slices.ContainsFunc(update.Happenings, overheard)
}
