package main

// A queue lets prompted seats move, first come first served, while fewer than -active moves are in flight.
type queue struct {
	waiting []*player
	free    int
}

var turns queue

func (q *queue) start() {
	q.free = *active
	if q.free == 0 {
		q.free = *tableCount
	}
	q.serve()
}

func (q *queue) wait(p *player) {
	q.waiting = append(q.waiting, p)
	q.serve()
}

// done is called once a move, when it has prompted the next seat or ended the game.
func (q *queue) done() {
	q.free++
	q.serve()
}

func (q *queue) serve() {
	for ; q.free > 0 && len(q.waiting) > 0; q.free-- {
		q.waiting[0].move()
		q.waiting = q.waiting[1:]
	}
}
