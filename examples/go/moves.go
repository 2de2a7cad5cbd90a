package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	pb "player/gen/facedown/v1"
)

// choose writes a random legal move from the prompt alone. Put your strategy here.
//
// A signed move is text: the verb, then for each slot that is not empty its prefix and its words.
func choose(prompt *pb.Prompt) string {
	choices := slices.DeleteFunc(slices.Clone(prompt.Choices), func(choice *pb.Choice) bool {
		return slices.ContainsFunc(choice.Slots, func(slot *pb.Slot) bool { return slot.Kind == nil })
	})
	if len(choices) == 0 { // each has a slot of a kind that is newer than this program
		return prompt.DefaultMove
	}
	choice := choices[rand.N(len(choices))]
	line, filled := []string{choice.Verb}, map[string][]string{}
	for _, slot := range choice.Slots {
		var words []string
		switch kind := slot.Kind.(type) {
		case *pb.Slot_Pick:
			words = picks(kind.Pick, filled)
		case *pb.Slot_Range:
			words = []string{fmt.Sprint(between(kind.Range.Least, kind.Range.Most))}
		case *pb.Slot_Split:
			words = shares(kind.Split)
		}
		if slot.Prefix != "" && len(words) > 0 {
			line = append(line, slot.Prefix)
		}
		line, filled[slot.Name] = append(line, words...), words
	}
	return strings.Join(line, " ")
}

func picks(pick *pb.Pick, earlier map[string][]string) []string {
	most := pick.Most
	if pick.Within != "" {
		most = min(most, uint32(len(earlier[pick.Within])))
	}
	var picked []string
	for _, i := range rand.Perm(len(pick.Options))[:between(pick.Least, most)] {
		picked = append(picked, pick.Options[i])
	}
	return picked
}

func shares(split *pb.Split) []string {
	var words []string
	owed := split.Total
	for _, limit := range split.Caps {
		amount := min(owed, limit.Amount)
		words = append(words, limit.Seat, fmt.Sprint(amount))
		owed -= amount
	}
	return words
}

func between(least, most uint32) uint32 {
	return least + rand.N(most-least+1)
}
