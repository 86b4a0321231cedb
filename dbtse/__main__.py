from dbtse.cli.main import main

main()
