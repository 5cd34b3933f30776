// The Wireshark dissector, as tshark runs it.
#include <fmt/core.h>

#include <cstdlib>

#include "sim/ttp/live/pcap_writer.h"
#include "verif/tests/ttp_tools/shell.h"

namespace d1::test {
namespace {

namespace ttp = golden::ttp;

class Dissector : public InFolder {
 protected:
  // Adds a frame to the capture, with the line that tshark should print for it.
  void Add(const ttp::Bytes& frame, const std::string& line) {
    if (!capture_) capture_.emplace("frames.pcap");
    capture_->Write(frame);
    expected_ += line + "\n";
  }

  // An empty home keeps the user's preferences and plug-ins out.
  static std::string Tshark(const std::string& args) {
    const ProcessResult result =
        Shell("HOME=$PWD XDG_CONFIG_HOME=$PWD tshark -n -X lua_script:" D1_DISSECTOR " " + args);
    EXPECT_TRUE(Ended(result, 0));
    EXPECT_THAT(result.err, testing::Not(testing::HasSubstr("Lua")));
    return result.out;
  }

  void ExpectFields(const std::string& protocol, const std::vector<std::string>& fields,
                    const std::string& options = "") const {
    std::string args = "-r frames.pcap -T fields -E 'separator=|' " + options;
    for (const std::string& field : fields) args.append(" -e " + protocol).append("." + field);
    EXPECT_EQ(Tshark(args + " -e _ws.expert.message"), expected_);
  }

  static ttp::Bytes Payload(const ttp::Bytes& bytes, unsigned channel = 0) {
    return ttp::Encode({.opcode = ttp::Opcode::kPayload, .channel = channel, .payload = bytes});
  }

  static ttp::Bytes With(ttp::Bytes frame, ttp::Field field, std::uint32_t value) {
    ttp::Put(frame, field, value);
    return frame;
  }

 private:
  std::optional<sim::PcapWriter> capture_;
  std::string expected_;
};

TEST_F(Dissector, ShowsEveryHeaderField) {
  ttp::Bytes frame = ttp::Encode({.destination = 0xabcdef,
                                  .source = 258,
                                  .opcode = ttp::Opcode::kPayload,
                                  .channel = 2,
                                  .tx_id = 0xfffffffe,
                                  .rx_id = 77,
                                  .payload = {0xca, 0xfe}});
  frame[14] = 0b10'01'0101;
  frame[15] = 0x80;
  for (std::uint8_t offset = 44; offset < 52; ++offset) frame[offset] = offset;
  Add(frame, "2|1|5|48|258|11259375|28|6|2|44|45|11823|48|0x3132|51|4294967294|77|2|cafe|0000|");
  ExpectFields("ttpoe", {"subtype", "version", "header_words",   "total_length", "src",
                         "dst",     "length",  "opcode",         "vc",           "tx",
                         "rx",      "epoch",   "congestion",     "reserved",     "extension",
                         "tx_id",   "rx_id",   "payload_length", "payload",      "padding"},
               "-Y 'ttpoe.node == 258 && ttpoe.gateway == 1'");
}

TEST_F(Dissector, NamesEveryOpcode) {
  std::vector<std::string> lines;
  for (unsigned code = 0; code < ttp::kOpcodes; ++code) {
    const auto opcode = static_cast<ttp::Opcode>(code);
    Add(ttp::Encode({.opcode = opcode, .channel = 1, .tx_id = 0x80000000, .rx_id = code}), "");
    lines.push_back(fmt::format(" {} VC=1 TxID=2147483648 RxID={}", Name(opcode), code));
  }
  const std::string summary = Tshark("-r frames.pcap");
  for (const std::string& line : lines) EXPECT_THAT(summary, testing::HasSubstr(line));
}

TEST_F(Dissector, FlagsMalformedFrames) {
  const ttp::Bytes good = Payload(ttp::Bytes(10));
  const std::string lengths_differ = ",The total length contradicts the length";
  Add(good, "6|");
  Add(With(good, ttp::field::kOpcode, 11), "11|Unknown opcode");
  Add(With(good, ttp::field::kOpcode, 0x46), "6|");
  Add(With(good, ttp::field::kChannel, 3), "6|Unknown virtual channel");
  for (const std::uint32_t length : {0, 25, 35, 37, 0xffff}) {
    Add(With(good, ttp::field::kLength, length),
        "6|The length does not fit the frame" + lengths_differ);
  }
  Add(With(good, ttp::field::kOpcode, 7), "7|The length does not fit the frame");
  Add(Payload({}), "6|A PAYLOAD with no bytes");
  Add(Payload(ttp::Bytes(4096)), "6|");
  Add(Payload(ttp::Bytes(4097)), "6|The payload has more than 4,096 bytes");
  for (std::size_t size = 15; size < ttp::kMinFrameBytes; ++size) {
    ttp::Bytes runt = ttp::Encode({});
    runt.resize(size);
    Add(runt,
        std::string(size < 60 ? "" : "0") + "|The frame has fewer than 64 bytes before its FCS");
  }
  ExpectFields("ttpoe", {"opcode"});
}

TEST_F(Dissector, DecodesRemoteAccess) {
  const auto message = [](std::uint8_t kind, std::uint8_t outcome, std::uint16_t low_address,
                          std::uint16_t length, const ttp::Bytes& data = {}) {
    ttp::Bytes bytes{0xd1, kind, outcome, 0, 1, 2, 3, 4, 0, 0, 0, 0xfe, 0x80, 0};
    bytes.resize(data.empty() ? 64 : 64 + (low_address % 64));
    ttp::Put(bytes, {8, 2}, length);
    ttp::Put(bytes, {14, 2}, low_address);
    bytes.insert(bytes.end(), data.begin(), data.end());
    return Payload(bytes, kind <= 2 ? 0 : 1);
  };
  const std::string tag = "|0x01020304|";
  const std::string bad_range = "||Empty, over eight lines, or across 4 KiB";
  Add(message(1, 0, 0x1000, 512), "1|0" + tag + "512|0x000000fe80001000||");
  Add(message(2, 0, 0x1043, 2, {0xbe, 0xef}), "2|0" + tag + "2|0x000000fe80001043|beef|");
  Add(message(3, 0, 0x103f, 1, {0x42}), "3|0" + tag + "1|0x000000fe8000103f|42|");
  Add(message(3, 3, 0x0fff, 2), "3|3" + tag + "2|0x000000fe80000fff||");
  Add(message(4, 0, 0x1043, 2), "4|0" + tag + "2|0x000000fe80001043||");
  Add(message(1, 0, 0x1000, 0), "1|0" + tag + "0|0x000000fe80001000" + bad_range);
  Add(message(1, 0, 0x1001, 512), "1|0" + tag + "512|0x000000fe80001001" + bad_range);
  Add(message(1, 0, 0x0fff, 2), "1|0" + tag + "2|0x000000fe80000fff" + bad_range);
  Add(message(2, 0, 0x1000, 3, {1}),
      "2|0" + tag + "3|0x000000fe80001000||The message's size does not match its header");
  Add(With(message(1, 0, 0x1000, 8), ttp::field::kChannel, 2), "||||||");
  Add(Payload({0xd1, 1}), "||||||");
  ExpectFields("d1remote", {"kind", "outcome", "tag", "length", "address", "data"});
  EXPECT_EQ(Tshark("-r frames.pcap -o ttpoe.remote:false -Y d1remote"), "");
}

// They are no part of this repository: CAPTURES names their folder.
TEST_F(Dissector, ReadsCapturesOfTeslasModule) {
  const char* folder = std::getenv("CAPTURES");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "CAPTURES names no folder";
  std::filesystem::create_directory_symlink(origin() / folder, "captures");
  EXPECT_EQ(Tshark("-r captures/multi-frame-4000.pcap -Y 'ttpoe.opcode == \"PAYLOAD\"' -T fields "
                   "-e ttpoe.tx_id -e ttpoe.payload_length"),
            "2\t1008\n3\t1008\n4\t1008\n5\t976\n");
  EXPECT_EQ(Tshark("-r captures/ipv4-udp.pcap -Y 'ttpoe.payload && !icmp' -T fields "
                   "-e ttpoe.payload_length"),
            "12\n1008\n992\n");
}

TEST_F(Dissector, ReadsTheCaptureOfATransfer) {
  Job receiver("d1sim ttp recv -o out --node 2 --wire unix:b,a --linger 0 --timeout 200");
  EXPECT_TRUE(Ended(Shell("printf hello >in; d1sim ttp send in --node 1 --peer 2 --wire unix:a,b "
                          "--start-id 41 --vc 1 --pcap c.pcap --timeout 200"),
                    0));
  EXPECT_TRUE(Ended(receiver.Wait(), 0));
  // Sorted, since a slow host repeats frames.
  EXPECT_EQ(Tshark("-r c.pcap -T fields -E separator=, -e ttpoe.opcode -e eth.src -e ttpoe.vc "
                   "-e ttpoe.rx_id -e ttpoe.payload -Y 'ttpoe.opcode != 3 && ttpoe.opcode != 5' | "
                   "sort -u"),
            "0,98:ed:5c:00:00:01,1,0,\n"
            "1,98:ed:5c:00:00:02,1,41,\n"
            "4,98:ed:5c:00:00:02,1,43,\n"
            "6,98:ed:5c:00:00:01,1,0,68656c6c6f\n"
            "7,98:ed:5c:00:00:02,1,42,\n");
}

}  // namespace
}  // namespace d1::test
