// Spoils the records of DMA, of the target and of routes.
#include <bit>
#include <utility>

#include "verif/golden/dma/descriptor.h"
#include "verif/tests/lockstep/ideal_dma.h"
#include "verif/tests/lockstep/tampering.h"

namespace d1::test {
namespace {

using golden::Descriptor;
using golden::FlitClass;
using golden::kExternalBase;
using lockstep::Owner;

constexpr std::uint64_t kOwnNode = golden::NodeAddress({});
constexpr std::uint64_t kOwnSemaphore = golden::SemaphoreAddress(kOwnNode, 9);

bool Is(const golden::Link& link, bool response, bool writes) {
  return link.valid && (link.flit_class == FlitClass::kResponse) == response &&
         link.flit.header.writes == writes;
}

// Cycles, by what happens in them.
bool ReadSent(const Records& r) { return Is(r.mesh.from_node, false, false); }
bool WriteSent(const Records& r) { return Is(r.mesh.from_node, false, true); }
bool ReadAnswered(const Records& r) { return Is(r.mesh.to_node, true, false); }
bool WriteAnswered(const Records& r) { return Is(r.mesh.to_node, true, true); }
bool DataReturned(const Records& r) { return Is(r.mesh.from_node, true, false); }
bool WriteAcknowledged(const Records& r) { return Is(r.mesh.from_node, true, true); }
bool SignalSent(const Records& r) {
  return WriteSent(r) && r.mesh.from_node.flit.header.address == kOwnSemaphore;
}
bool Completed(const Records& r) { return r.mesh.completion.valid; }
template <Owner kOwner>
bool SramRead(const Records& r) {
  return r.reads[lockstep::kReadHost].valid && r.mesh.read_owner == kOwner;
}
template <Owner kOwner>
bool SramWritten(const Records& r) {
  return r.writes[lockstep::kWriteHost].valid && r.mesh.write_owner == kOwner;
}

golden::Flit& Sent(Records& r) { return r.mesh.from_node.flit; }
golden::Header& Arrived(Records& r) { return r.mesh.to_node.flit.header; }
lockstep::LineRecord& LineRead(Records& r) { return r.reads[lockstep::kReadHost]; }
lockstep::LineRecord& LineWritten(Records& r) { return r.writes[lockstep::kWriteHost]; }

// From the first such cycle on, the node shows nothing of DMA or of the target.
Tamper FallSilent(bool (*from)(const Records&)) {
  return [=, silent = false](Records& r) mutable {
    silent |= from(r);
    if (!silent) return;
    r.mesh = {.post = {},
              .completion = {},
              .from_node = {},
              .to_node = {.credits = r.mesh.to_node.credits},
              .route = {}};
    LineRead(r).valid = LineWritten(r).valid = false;
  };
}

#define EXPECT_WHEN(condition, statement, text) \
  EXPECT_ALWAYS(if (condition(r)) { statement; }, text)

class MeshTampering : public Tampering {
 protected:
  void Copy(const Descriptor& descriptor) {
    const auto words = std::bit_cast<golden::DescriptorWords>(descriptor);
    Apply(Op::kDmaAddr, words[0], words[1]);
    Apply(Op::kDmaShape, words[2], words[3]);
    Apply(Op::kDmaExtra, words[4], words[5]);
    Apply(Op::kDmaCopy, 3ULL << 32 | descriptor.mode, descriptor.signal);
  }

  void Copy(std::uint64_t source, std::uint64_t destination, std::uint32_t bytes) {
    Copy({.source = source, .destination = destination, .bytes = bytes, .rows = 1});
  }

  // The list lies at kList.
  void List(std::vector<Descriptor> list) {
    for (std::size_t index = 0; index < list.size(); ++index) {
      if (index + 1 < list.size()) list[index].next = kList + 64 * (index + 1);
      const auto words = std::bit_cast<golden::DescriptorWords>(list[index]);
      for (std::size_t word = 0; word < words.size(); ++word) {
        Store(Op::kSd, kList + 64 * index + 8 * word, words[word]);
      }
    }
    Apply(Op::kDmaList, kList, 3);
  }

  static constexpr std::uint32_t kList = golden::kSramBase + 0x3000;
};

TEST_F(MeshTampering, WithACopyInSram) {
  Store(Op::kSd, kData, 0x1122'3344'5566'7788);
  Copy(kData, kResult + 1, 20);
  EXPECT_WHEN(SramRead<Owner::kDma>, LineRead(r).offset += 16,
              "(dma.copy a0, a1): DMA read: expected one of 0x80001000, actual one of 0x80001010");
  EXPECT_WHEN(SramRead<Owner::kDma>, LineRead(r).data[0] = 0, "DMA read of the byte at 0x80001000");
  EXPECT_WHEN(SramRead<Owner::kDma>, LineRead(r).valid = false,
              "DMA write: expected a read of 0x80001000, actual one to 0x80002001");
  EXPECT_WHEN(SramWritten<Owner::kDma>, LineWritten(r).data[1] = 0,
              "DMA write of the byte at 0x80002001: expected 0x88, actual 0x0");
  EXPECT_WHEN(SramWritten<Owner::kDma>, LineWritten(r).mask |= LineWritten(r).mask >> 1,
              "DMA write: expected a write to 0x80002001, actual one to 0x80002000");
  EXPECT_WHEN(SramWritten<Owner::kDma>, LineWritten(r).mask &= ~4, "expected one run of bytes");
  EXPECT_WHEN(SramWritten<Owner::kDma>, if (LineWritten(r).mask == 0x1F) LineWritten(r).mask = 0x3F,
              "expected its completion, actual one to 0x80002015");
  EXPECT_WHEN(SramWritten<Owner::kDma>, LineWritten(r).valid = false,
              "DMA completion: expected first a write to 0x80002001");
  EXPECT_WHEN(Completed, (LineRead(r) = {true, 0x1010}, r.mesh.read_owner = Owner::kDma),
              "DMA read: expected none, actual one of 0x80001010");
  EXPECT_THAT(With(FallSilent(SramWritten<Owner::kDma>)),
              testing::HasSubstr("expected a write to 0x80002001, actual nothing for 4096 cycles"));
}

TEST_F(MeshTampering, WithACompletion) {
  Copy(0, 0, 0);
  EXPECT_WHEN(Completed, ++r.mesh.completion.semaphore, "semaphore: expected 0x3, actual 0x4");
  EXPECT_WHEN(Completed, r.mesh.completion.fault = 0x11, "fault: expected 0x0, actual 0x11");
  EXPECT_ALWAYS(r.mesh.completion.valid = false, "expected its completion, actual nothing for");
  EXPECT_ALWAYS(r.mesh.completion.valid = true, "expected none, as no command is queued");
}

TEST_F(MeshTampering, WithRequests) {
  Copy(kExternalBase + 0x105, kExternalBase + 0x1003, 20);
  EXPECT_WHEN(ReadSent, ++Sent(r).header.address,
              "expected one of 0x90000105, actual one of 0x90000106");
  EXPECT_WHEN(ReadSent, ++Sent(r).header.length, "expected none, actual one of 0x90000119");
  EXPECT_WHEN(ReadSent, Sent(r).header.length = 508, "expected 1 to 507, actual 508");
  EXPECT_WHEN(ReadSent, Sent(r).header.length = 0, "expected 1 to 507, actual 0");
  EXPECT_WHEN(ReadSent, Sent(r).header.destination = {},
              "expected {read from node (0, 0) to the edge");
  EXPECT_WHEN(ReadSent, Sent(r).header.source.x = 1, "actual {read from node (1, 0)");
  EXPECT_WHEN(ReadSent, r.mesh.from_node.flit_class = FlitClass::kOutbound, "class of a request");
  EXPECT_WHEN(ReadSent, r.mesh.from_node.flit_class = FlitClass{3}, "class of a flit");
  EXPECT_WHEN(ReadAnswered, r.mesh.to_node.valid = false, "the byte at 0x90000105 has not come");
  EXPECT_WHEN(ReadAnswered, Arrived(r).destination.y = 1, "has not come") << "it is dropped";
  EXPECT_WHEN(ReadAnswered, ++Arrived(r).tag, "expected one to an unanswered request");
  EXPECT_WHEN(WriteSent, Sent(r).data[3] = 0, "byte at 0x90001003: expected 0x5, actual 0x0");
  EXPECT_WHEN(WriteSent, Sent(r).header.last = true, "header of a request");
  EXPECT_WHEN(WriteSent, Sent(r).header.tag = Sent(r).header.length, "header of a request");
  EXPECT_WHEN(WriteAnswered, r.mesh.to_node.valid = false, "expected first the response to {write");
  EXPECT_EQ(With(FallSilent(ReadAnswered)), "") << "a peer may be slow";
  EXPECT_THAT(With(FallSilent(WriteSent)), testing::HasSubstr("nothing for 4096 cycles"));
  const Tamper without_credits = [silence = FallSilent(WriteSent)](Records& r) {
    silence(r);
    r.mesh.to_node.credits = 0;
  };
  EXPECT_EQ(With(without_credits), "") << "and so may the router";
}

TEST_F(MeshTampering, WithPadding) {
  Copy({.source = kData,
        .destination = kResult,
        .destination_stride = 16,
        .bytes = 4,
        .rows = 1,
        .top = 1,
        .mode = golden::dma_mode::kPad});
  EXPECT_WHEN(SramWritten<Owner::kDma>, LineWritten(r).data[2] = 1,
              "byte at 0x80002002: expected 0x0, actual 0x1");
}

TEST_F(MeshTampering, WithASignal) {
  Copy({.source = kData,
        .destination = kExternalBase,
        .bytes = 4,
        .rows = 1,
        .signal = kOwnSemaphore,
        .mode = 5 << golden::dma_mode::kAmountShift});
  EXPECT_WHEN(WriteAnswered, r.mesh.to_node.valid = false,
              "none until all data before it has landed");
  EXPECT_WHEN(WriteAnswered, Arrived(r).outcome = golden::Outcome::kRefused,
              "signal to 0x8001000240: expected none, as an access has failed");
  EXPECT_WHEN(SignalSent, Sent(r).data[0] = 6, "expected 0x5, actual 0x6");
  EXPECT_WHEN(SignalSent, Sent(r).header.length = 2, "a packet of just its four bytes");
  EXPECT_WHEN(SignalSent, Sent(r).header.address += 64, "expected a signal to 0x8001000240");
  EXPECT_ALWAYS(++r.mesh.post.amount, "expected 5 to semaphore 9, actual 6 to semaphore 9");
  EXPECT_ALWAYS(++r.mesh.post.semaphore, "actual 5 to semaphore 10");
  EXPECT_ALWAYS(r.mesh.post.valid = false, "none until the write has taken effect");
  EXPECT_ALWAYS(r.mesh.post.valid = true, "post for the mesh: expected none");
}

TEST_F(MeshTampering, WithAList) {
  Store(Op::kSw, kData, 2);
  List({{.source = kData, .destination = kExternalBase, .bytes = 4, .rows = 1},
        {.source = kExternalBase,
         .destination = kResult,
         .source_stride = 8,
         .bytes = 4,
         .rows = 1,
         .indices = kData,
         .table_rows = 3,
         .mode = golden::dma_mode::kGather}});
  EXPECT_WHEN(SramRead<Owner::kDmaList>, LineRead(r).offset += 64,
              "expected a read of the descriptor at 0x80003000, actual one of the line 0x80003040");
  EXPECT_WHEN(SramRead<Owner::kDmaList>, LineRead(r).valid = LineRead(r).offset != 0x1000,
              "DMA read: expected a read of the index at 0x80001000");
  EXPECT_WHEN(ReadSent, Sent(r).header.address = kExternalBase, "expected one of 0x90000010");
  EXPECT_WHEN(WriteAnswered, r.mesh.to_node.valid = false,
              "descriptor 1: expected none until the earlier descriptors' data has landed");
}

TEST_F(MeshTampering, WithAFault) {
  Copy(IdealDma::kFailingAddress, kResult, 4);
  Apply(Op::kSemWait, 3, 1);
  code_.I(Op::kCsrrs, kA2, kZero, golden::csr::kDmaFault);
  EXPECT_WHEN(Completed, r.mesh.completion.fault = 0, "fault: expected 0x1a, actual 0x0");
  EXPECT_WHEN(Completed, (LineWritten(r) = {true, 0x2000, 0xF}, r.mesh.write_owner = Owner::kDma),
              "the byte at 0x90008000 has not come");
  EXPECT_AT(Op::kCsrrs, r.retire[0].value = 0, "value of a2: expected 0x31a");
  EXPECT_ALWAYS(r.threads[0].mip = 0, "bit 17 of mip, 17 cycles ago: expected 1, actual 0");
}

TEST_F(MeshTampering, WithARefusedDescriptor) {
  List({{.source = 4, .destination = kResult, .bytes = 4, .rows = 1}});
  EXPECT_WHEN(Completed, r.mesh.completion.fault = 0x21, "fault: expected 0x11, actual 0x21");
  EXPECT_WHEN(Completed, (LineWritten(r) = {true, 0x2000, 0xF}, r.mesh.write_owner = Owner::kDma),
              "DMA write: expected its completion");
}

TEST_F(MeshTampering, WithTheTarget) {
  Store(Op::kSd, kData, 0x1122'3344'5566'7788);
  Copy(kOwnNode + 0x1002, kOwnNode + 0x2001, 20);
  EXPECT_WHEN(SramRead<Owner::kTarget>, LineRead(r).offset += 16, "expected that of 0x80001002");
  EXPECT_WHEN(SramRead<Owner::kTarget>, LineRead(r).valid = false,
              "until its bytes have been read");
  EXPECT_WHEN(DataReturned, Sent(r).data[2] = 0, "expected 0x66, actual 0x0");
  EXPECT_WHEN(DataReturned, Sent(r).header.last = true, "response for {read");
  EXPECT_WHEN(DataReturned, ++Sent(r).header.tag,
              "actual {read from node (0, 0) to node (0, 0), tag 8");
  EXPECT_WHEN(SramWritten<Owner::kTarget>, LineWritten(r).mask |= 1, "expected 0xfe, actual 0xff");
  EXPECT_WHEN(SramWritten<Owner::kTarget>, LineWritten(r).data[1] = 0,
              "byte written at 0x80002001");
  EXPECT_WHEN(SramWritten<Owner::kTarget>, LineWritten(r).valid = false, "has taken effect");
  EXPECT_WHEN(WriteAcknowledged, Sent(r).header.outcome = golden::Outcome::kRefused, "outcome 3");
  EXPECT_WHEN(WriteAcknowledged, r.mesh.from_node.valid = false, "nothing for 4096 cycles");
  EXPECT_ALWAYS(if (Is(r.mesh.to_node, false, false)) r.mesh.to_node.valid = false,
                "read for the mesh: expected none, as no request asks for one");
  EXPECT_ALWAYS(if (Is(r.mesh.to_node, false, true)) Arrived(r).destination.x = 1,
                "write for the mesh: expected none");
}

// No DMA of its own: each of these cycles is given its records outright.
TEST_F(MeshTampering, WithTheAnswerToAnotherNode) {
  const auto request = [](bool writes, std::uint64_t address) {
    return golden::RequestHeader({1, 0}, writes, 5, address, 4, kConfig.flit_bytes);
  };
  const auto exchange = [&](const golden::Header& header, golden::Outcome outcome) {
    return With(At(Op::kThreadStop, [=](Records& r) {
      r.mesh.to_node = {0, true, FlitClass::kRequest, {header}};
      r.mesh.from_node = {0,
                          true,
                          FlitClass::kResponse,
                          {golden::ResponseHeader(header, {}, outcome, /*last=*/true)}};
    }));
  };
  using enum golden::Outcome;
  for (const auto& [header, outcome] :
       {std::pair(request(false, kOwnSemaphore), kNoSuchAddress),
        std::pair(request(true, kOwnSemaphore + 4), kNoSuchAddress),
        std::pair(request(true, kOwnNode + kConfig.sram_bytes), kNoSuchAddress),
        std::pair(request(false, golden::NodeAddress({0, 1})), kUnreachable)}) {
    EXPECT_EQ(exchange(header, outcome), "");
    EXPECT_THAT(exchange(header, kDone), testing::HasSubstr("outcome 0, last}"));
  }
  EXPECT_AT(Op::kThreadStop, (r.mesh.from_node = {0, true, FlitClass::kResponse}),
            "expected none, as no request is unanswered");

  const Tamper overtaking = [&, step = 0](Records& r) mutable {
    if (r.retired == 0 && step == 0) return;
    if (++step <= 2)
      r.mesh.to_node = {0, true, FlitClass::kRequest, {request(step == 1, kOwnNode + 0x1000)}};
    if (step == 3) LineRead(r) = {true, 0x1000}, r.mesh.read_owner = Owner::kTarget;
  };
  EXPECT_THAT(With(overtaking), testing::HasSubstr("order of service for {write"));
}

TEST_F(MeshTampering, WithARoute) {
  SetCsr(golden::csr::kMeshRoute, 2 << 16 | 3 << 5 | 1);
  EXPECT_ALWAYS(r.mesh.route.side = golden::Side::kWest,
                "route: expected side 2 for node (1, 3), actual side 4 for node (1, 3)");
  EXPECT_ALWAYS(r.mesh.route.destination.is_edge = true, "actual side 2 for the edge");
  EXPECT_ALWAYS(r.mesh.route.valid = false, "expected side 2 for node (1, 3), actual none");
  EXPECT_AT(Op::kThreadStop, r.mesh.route.valid = true, "none, as meshroute was not written");
}

TEST_F(MeshTampering, WithAFullQueueOrASemaphore) {
  Copy(kData, kResult, 400);
  Apply(Op::kDmaList, 0, 4);
  Apply(Op::kDmaList, 0, 4);
  Apply(Op::kSemReach, 4, 2);
  const Tamper never_done = FallSilent(SramRead<Owner::kDma>);
  EXPECT_THAT(With(never_done),
              testing::HasSubstr("2 DMA commands are unfinished: expected a wait"));
  EXPECT_THAT(With(HangAt(Op::kSemReach, lockstep::Activity::kAsleep)),
              testing::HasSubstr("(sem.reach a0, a1): thread that can go on"));
}

// The ideal node stalls DMA while its MXU works, so the product here stays unfinished by a lie.
TEST_F(MeshTampering, WithAnOperandOfTheMxu) {
  const Tamper unfinished = [](Records& r) { r.completion.valid = false; };
  QueueProduct();
  const Assembler product = code_;
  Copy(kResult + 0x800, kData, 2);
  EXPECT_THAT(With(unfinished),
              testing::ContainsRegex("race.*dma.copy.*DMA writes 0x80001000, in A"));
  code_ = product;
  Copy(kResult + 0x800, kOwnNode + 0x2000, 2);
  EXPECT_THAT(With(unfinished),
              testing::HasSubstr("a request from the mesh writes 0x80002000, in C"));
}

}  // namespace
}  // namespace d1::test
