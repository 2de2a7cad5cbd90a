package main

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"slices"

	pb "player/gen/facedown/v1"
)

func (p *player) publicKey() []byte {
	return p.key.Public().(ed25519.PublicKey)
}

// sign binds a move to this table, this seat and the event that asked for it.
func (p *player) sign(prompt *pb.Prompt, text string) []byte {
	start := []byte("facedown move\x00" + p.table + "\x00" + p.seat + "\x00")
	return ed25519.Sign(p.key, slices.Concat(start, prompt.AskedHash, []byte(text)))
}

// checkKey refuses a table that shows another key for this seat: its holder could move in our name.
func (p *player) checkKey(table *pb.Table) error {
	for _, each := range table.GetPlayers() {
		if each.Seat == p.seat && bytes.Equal(each.PublicKey, p.publicKey()) {
			return nil
		}
	}
	return errors.New("the table does not show this seat's key")
}
