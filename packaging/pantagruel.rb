# frozen_string_literal: true

# Builds pant from source. `scripts/release` fills in where that is, and its checksum.
class Pantagruel < Formula
  desc "Type-check, verify and document Pantagruel specifications"
  url "@URL@"
  sha256 "@SHA256@"
  license "BSD-3-Clause"

  depends_on "rust" => :build
  depends_on "z3"

  def install
    system "cargo", "install", *std_cargo_args
    include.install Dir["plugins/include/*.h"]
    (man1/"pant.1").write Utils.safe_popen_read(bin/"pant", "--print-man")
    generate_completions_from_executable(bin/"pant", "--print-completions")
  end

  test do
    (testpath/"counter.pant").write "n => Nat.\n---\ntrue.\ncheck\nn + 1 > 1.\n"
    assert_match "OK: Entailed", shell_output("#{bin}/pant --check counter.pant")
  end
end
