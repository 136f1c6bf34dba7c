from semum.cli import main

main(prog_name="semum")
