package main

import "sync"

// A queue lets prompted seats move, first come first served, while fewer than -active moves are in flight.
type queue struct {
	waiting   []*player
	inFlight  int
	isPlaying bool
	underWay  sync.WaitGroup // actions, and the seating of new games
}

var turns queue

func (q *queue) play() {
	q.isPlaying = true
	q.serve()
}

func (q *queue) wait(p *player) {
	q.waiting = append(q.waiting, p)
	q.serve()
}

// pass is called once a move, with the seat that it has prompted, or with none if it has ended the game.
func (q *queue) pass(next *player) {
	q.inFlight--
	if next != nil {
		q.waiting = append(q.waiting, next)
	}
	q.serve()
}

func (q *queue) serve() {
	for ; q.isPlaying && len(q.waiting) > 0 && (*active == 0 || q.inFlight < *active); q.inFlight++ {
		q.underWay.Add(1)
		q.waiting[0].move()
		q.waiting = q.waiting[1:]
	}
}
