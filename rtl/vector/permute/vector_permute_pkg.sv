// The instructions of the permute pipe, and what its three engines hand to its output register.
package vector_permute_pkg;
  import config_pkg::*;
  import vector_pkg::*;

  typedef enum logic [4:0] {
    // A row a cycle.
    SlideUp,
    SlideDown,
    SlideOneUp,
    SlideOneDown,
    Splat,
    Zip,
    Index,
    // An element a cycle.
    Gather,
    GatherBy16,
    Compress,
    Iota,
    MoveToScalar,
    MoveFromScalar,
    // 32 mask bits a cycle.
    CountBits,
    FindFirst,
    SetBeforeFirst,
    SetOnlyFirst,
    SetIncludingFirst
  } permute_op_e;

  typedef struct packed {
    logic       last;   // The instruction needs no more cycles.
    row_write_t write;
    xlen_t      value;  // For rd, with `last`.
  } step_t;

  function automatic permute_op_e permute_op_of(vector_instruction_t in);
    logic by_one = in.funct3 inside {OpMvx, OpFvf};
    if (in.opcode == OpVectorCustom) return Zip;
    case (in.funct6)
      6'b001100: return in.funct3 == OpIvv ? Gather : Splat;
      6'b001110: return in.funct3 == OpIvv ? GatherBy16 : by_one ? SlideOneUp : SlideUp;
      6'b001111: return by_one ? SlideOneDown : SlideDown;
      6'b010111: return Compress;
      6'b010000: begin
        if (by_one) return MoveFromScalar;
        return !in.vs1[4] ? MoveToScalar : in.vs1[0] ? FindFirst : CountBits;
      end
      default: begin
        if (in.vs1[4]) return in.vs1[0] ? Index : Iota;
        return !in.vs1[1] ? SetBeforeFirst : in.vs1[0] ? SetIncludingFirst : SetOnlyFirst;
      end
    endcase
  endfunction

  // Bytes in a group of LMUL registers.
  function automatic logic [15:0] group_bytes(group_t group);
    return 16'(Vlen) >> 3'(3'sd3 - group);
  endfunction

  // Bit `element` of the mask in a register, given the row that row_of_bit names.
  function automatic row_index_t row_of_bit(logic [4:0] register, length_t element);
    return vector_row_pkg::row_in_group(register, 8'(32'(element) % Vlen / (8 * RowBytes)));
  endfunction

  function automatic logic bit_in(row_t row, length_t element);
    return row[32'(element)%(8*RowBytes)];
  endfunction
endpackage
