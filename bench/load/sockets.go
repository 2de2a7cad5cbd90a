package main

import (
	pb "facedown/v1"
	"github.com/gorilla/websocket"
	"google.golang.org/protobuf/proto"
)

const socketPrefix = 4 // bytes before each message of 126 or more

// A socket carries Play over a WebSocket.
type socket struct{ *websocket.Conn }

func openSocket(address string) socket {
	dialer := websocket.Dialer{NetDialContext: dialCounted}
	conn, _, err := dialer.Dial("ws://"+address+"/facedown.v1.TableService/Play", nil)
	check(err)
	return socket{conn}
}

func (s socket) send(batch *pb.PlayRequest) error {
	return s.WriteMessage(websocket.BinaryMessage, must(proto.Marshal(batch)))
}

func (s socket) receive(response *pb.PlayResponse) []int {
	_, raw, err := s.ReadMessage()
	check(err)
	check(proto.Unmarshal(raw, response))
	return updateSizes(raw, socketPrefix)
}
