# Run by d1_embed_program: writes OUTPUT, the C++ that defines FUNCTION to return the bytes of ELF.
file(READ ${ELF} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "#include \"programs/${NAME}.h\"
std::span<const std::uint8_t> d1::programs::${FUNCTION}() {
  static constexpr std::uint8_t kBytes[] = {${bytes}};
  return kBytes;
}
")
