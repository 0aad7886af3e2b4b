from macwright.cli.main import main

main()
