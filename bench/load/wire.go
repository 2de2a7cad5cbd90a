package main

import (
	"context"
	"io"
	"log"
	"net"

	pb "facedown/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const (
	grpcPrefix  = 5 // bytes before each message
	updateField = 1 // of PlayResponse
	window      = 4 << 20
)

// dial opens a connection of its own.
func dial(worker string) *grpc.ClientConn {
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return dialCounted(ctx, "tcp", address)
		}),
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(sizingCodec{encoding.GetCodecV2(protocodec.Name)})),
	}
	if !*probes {
		// Otherwise grpc-go answers nearly every message with a ping, to estimate the bandwidth.
		options = append(options, grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window))
	}
	return must(grpc.NewClient("passthrough:///"+worker, options...))
}

func dialCounted(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	return countedConn{conn}, err
}

// A playStream carries Play over gRPC.
type playStream struct{ grpc.ClientStream }

func openStream(conn *grpc.ClientConn) playStream {
	return playStream{must(pb.NewTableServiceClient(conn).Play(context.Background()))}
}

func (s playStream) send(batch *pb.PlayRequest) error { return s.SendMsg(batch) }

func (s playStream) receive(response *pb.PlayResponse) []int { return receive(s, response) }

type countedConn struct{ net.Conn }

func (c countedConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	wireBytes.Add(int64(n))
	return n, err
}

// receive reads the next response, and gives the bytes of each update in it, as if it had come alone.
func receive(stream grpc.ClientStream, response proto.Message) []int {
	message := sized{response: response}
	check(stream.RecvMsg(&message))
	return message.sizes
}

func expectEnd(stream grpc.ClientStream) {
	if err := stream.RecvMsg(&pb.WatchResponse{}); err != io.EOF {
		log.Fatalf("a Watch stream did not end cleanly with its game: %v", err)
	}
}

type sized struct {
	response proto.Message
	sizes    []int
}

// A sizingCodec measures updates as they were sent, which may be longer than they would be encoded again.
type sizingCodec struct{ encoding.CodecV2 }

func (c sizingCodec) Unmarshal(data mem.BufferSlice, into any) error {
	message, ok := into.(*sized)
	if !ok {
		return c.CodecV2.Unmarshal(data, into)
	}
	raw := data.Materialize()
	if err := proto.Unmarshal(raw, message.response); err != nil {
		return err
	}
	if _, single := message.response.(*pb.WatchResponse); single {
		message.sizes = []int{grpcPrefix + len(raw)}
	} else {
		message.sizes = updateSizes(raw, grpcPrefix)
	}
	return nil
}

// updateSizes takes the bytes of a PlayResponse.
func updateSizes(raw []byte, prefix int) (sizes []int) {
	for len(raw) > 0 {
		field, _, size := protowire.ConsumeField(raw)
		if field == updateField {
			sizes = append(sizes, prefix+size)
		}
		raw = raw[size:]
	}
	return sizes
}
