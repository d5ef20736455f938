from termweight.cli.main import main

main()
