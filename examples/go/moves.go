package main

import (
	"math/rand/v2"
	"slices"

	pb "player/gen/facedown/v1"
)

// choose makes a random legal move from the prompt alone. Put your strategy here.
func choose(prompt *pb.Prompt) *pb.Move {
	choices := slices.DeleteFunc(slices.Clone(prompt.Choices), func(choice *pb.Choice) bool {
		return slices.ContainsFunc(choice.Slots, func(slot *pb.Slot) bool { return slot.Kind == nil })
	})
	if len(choices) == 0 { // each has a slot of a kind that is newer than this program
		return prompt.StructuredDefault
	}
	choice := choices[rand.N(len(choices))]
	move := &pb.Move{Verb: choice.Verb}
	for _, slot := range choice.Slots {
		value := &pb.SlotValue{Slot: slot.Name}
		switch kind := slot.Kind.(type) {
		case *pb.Slot_Pick:
			value.Picks = picks(kind.Pick, move.Values)
		case *pb.Slot_Range:
			amount := between(kind.Range.Least, kind.Range.Most)
			value.Amount = &amount
		case *pb.Slot_Split:
			value.Shares = shares(kind.Split)
		}
		move.Values = append(move.Values, value)
	}
	return move
}

func picks(pick *pb.Pick, earlier []*pb.SlotValue) []string {
	most := pick.Most
	for _, value := range earlier {
		if value.Slot == pick.Within {
			most = min(most, uint32(len(value.Picks)))
		}
	}
	var picked []string
	for _, i := range rand.Perm(len(pick.Options))[:between(pick.Least, most)] {
		picked = append(picked, pick.Options[i])
	}
	return picked
}

func shares(split *pb.Split) []*pb.Share {
	var shares []*pb.Share
	owed := split.Total
	for _, limit := range split.Caps {
		amount := min(owed, limit.Amount)
		shares = append(shares, &pb.Share{Seat: limit.Seat, Amount: amount})
		owed -= amount
	}
	return shares
}

func between(least, most uint32) uint32 {
	return least + rand.N(most-least+1)
}
